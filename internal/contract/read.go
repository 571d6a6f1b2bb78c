package contract

import (
	"cmp"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// These keep loading quick, and the start of every trial.
const (
	maxRoutes  = 500
	maxObjects = 5000
	maxEmits   = 20
)

// plainAPI is the destination that a contract is like unless it says.
const plainAPI = "ietf"

// Read lays a user's contract over the one that it is like, which it gets from find.
// Name is what to call it unless it says, and may be empty. Its paths are relative to dir. Errors start with a line.
func Read(node *yaml.Node, name, dir string, find func(name string) (Contract, error)) (Contract, error) {
	if node.Kind != yaml.MappingNode {
		return Contract{}, yamlfile.Errorf(node, "a contract must be a map of keys to values")
	}
	spec := contractSpec{dir: dir}
	if err := yamlfile.Decode(node, &spec); err != nil {
		return Contract{}, err
	}
	base, err := find(cmp.Or(spec.Like.Value, plainAPI))
	if err != nil {
		return Contract{}, yamlfile.Errorf(&spec.Like, "%w", err)
	}
	base.Like, base.Routes = base.Name, slices.Clone(base.Routes)
	for i := range base.Routes {
		base.Routes[i].Inherited = true
	}
	base.Summary = "a contract like " + base.Name
	if spec.Like.Value == "" {
		base.Key.Required = false
	}
	if base.Name == plainAPI && (given(spec.Routes) || given(spec.OpenAPI)) {
		base.Routes, base.Name = nil, ""
	}
	base.Name = cmp.Or(name, base.Name)
	c, err := spec.over(base)
	if err == nil && c.Name == "" {
		firstWrite := c.Routes[slices.IndexFunc(c.Routes, Route.writes)]
		c.Name = NameFrom(firstWrite.Effect)
	}
	return c, err
}

// ReadBuiltin reads a provider's file, in which the contract is under the key `contract`, its shapes under `native`,
// and the facts of the kinds that its code makes under `kinds`.
func ReadBuiltin(name string, text []byte, p Provider) (Contract, error) {
	node, err := yamlfile.Parse(text)
	if err != nil {
		return Contract{}, err
	}
	var spec contractSpec
	if err := yamlfile.Decode(yamlfile.At(node, "contract"), &spec); err != nil {
		return Contract{}, err
	}
	var file struct {
		Native shapes               `yaml:"native"`
		Kinds  map[string]yaml.Node `yaml:"kinds"`
	}
	if err := node.Decode(&file); err != nil {
		return Contract{}, err
	}
	c, err := spec.over(Contract{
		Name: name, provider: p, shapes: file.Native, Webhooks: NoWebhooks,
		Mismatch: Answer{Status: 422}, InFlight: Answer{Status: 409}, Decline: Answer{Status: 400},
		Throttle: Answer{Status: 429, Headers: Headers{"Retry-After": "1"}}, ServerError: Answer{Status: 500},
	})
	if err == nil {
		err = c.addKinds(file.Kinds)
	}
	return c, err
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// IsName reports whether a text can name a destination.
func IsName(text string) bool { return text != "" && !notInName.MatchString(text) }

// NameFrom replaces what a destination's name cannot hold.
func NameFrom(text string) string { return notInName.ReplaceAllString(text, "-") }
