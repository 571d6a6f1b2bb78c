package fake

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
)

// plainAPI is the destination that a contract is like unless it says.
const plainAPI = "ietf"

// readTerms lays a user's contract over the one that it is like, which it gets from find.
// Name is what to call it unless it says, and may be empty. Errors start with a line.
func readTerms(node *yaml.Node, name string, find func(name string) (terms, error)) (terms, error) {
	if node.Kind != yaml.MappingNode {
		return terms{}, yamlfile.Errorf(node, "a contract must be a map of keys to values")
	}
	var spec contractSpec
	if err := yamlfile.Decode(node, &spec); err != nil {
		return terms{}, err
	}
	base, err := find(cmp.Or(spec.Like.Value, plainAPI))
	if err != nil {
		return terms{}, yamlfile.Errorf(&spec.Like, "%w", err)
	}
	base.summary = "a contract like " + base.name
	if spec.Like.Value == "" {
		base.key.required = false
	}
	if base.name == plainAPI && given(spec.Routes) {
		base.routes, base.name = nil, ""
	}
	base.name = cmp.Or(name, base.name)
	c, err := spec.over(base)
	if err == nil && c.name == "" {
		firstWrite := c.routes[slices.IndexFunc(c.routes, ownRoute.writes)]
		c.name = nameFrom(firstWrite.Effect)
	}
	return c, err
}

// readBuiltin reads a provider's file, in which the contract is under the key `contract`.
func readBuiltin(name string, text []byte, p providerFacts) (terms, error) {
	node, err := yamlfile.Parse(text)
	if err != nil {
		return terms{}, err
	}
	var spec contractSpec
	if err := yamlfile.Decode(yamlfile.At(node, "contract"), &spec); err != nil {
		return terms{}, err
	}
	return spec.over(terms{
		name: name, provider: p, webhooks: noWebhooks,
		mismatch: answerRule{status: 422}, inFlight: answerRule{status: 409}, decline: answerRule{status: 400},
	})
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// isName reports whether a text can name a destination.
func isName(text string) bool { return text != "" && !notInName.MatchString(text) }

// nameFrom replaces what a destination's name cannot hold.
func nameFrom(text string) string { return notInName.ReplaceAllString(text, "-") }
