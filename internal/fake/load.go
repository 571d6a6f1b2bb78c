package fake

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// These keep loading quick, and every trial's start.
const (
	maxDestinations = 50
	maxRoutes       = 500
	maxObjects      = 5000
)

// Load reads a config's `destination`: a name, the path of a contract file relative to dir, an inline
// contract, or a list of these. Errors start with a line, or with a contract's own file and its line.
func Load(node *yaml.Node, dir string) ([]*Contract, error) {
	node = yamlfile.Resolve(node)
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	if len(items) == 0 {
		return nil, yamlfile.Errorf(node, "the list of destinations is empty")
	}
	if len(items) > maxDestinations {
		return nil, yamlfile.Errorf(node, "there are %d destinations, and the limit is %d", len(items), maxDestinations)
	}
	var contracts []*Contract
	taken := map[string]bool{}
	for _, item := range items {
		c, err := loadOne(yamlfile.Resolve(item), dir)
		if err != nil {
			return nil, err
		}
		variable := strings.ToUpper(strings.ReplaceAll(c.name, "-", "_"))
		if taken[variable] {
			return nil, yamlfile.Errorf(item, "two destinations are called %q; give each its own, as in {name: other, like: ietf}", c.name)
		}
		taken[variable] = true
		contracts = append(contracts, c)
	}
	return contracts, nil
}

func loadOne(node *yaml.Node, dir string) (*Contract, error) {
	switch {
	case node.Kind == yaml.MappingNode:
		return loadContract(node, "")
	case node.Kind != yaml.ScalarNode || node.Value == "":
		return nil, yamlfile.Errorf(node, "a destination is a name (%s), a contract or the path of a contract file", strings.Join(Names(), ", "))
	case strings.ContainsAny(node.Value, "./"):
		return loadFile(node, dir)
	}
	c, err := Builtin(node.Value)
	if err != nil {
		return nil, yamlfile.Errorf(node, "%w", err)
	}
	return c, nil
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func loadFile(at *yaml.Node, dir string) (*Contract, error) {
	path := at.Value
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	var node *yaml.Node
	source, err := yamlfile.ReadText(path) // once, since it may be a pipe
	if err == nil {
		node, err = yamlfile.Parse(source)
	}
	if err != nil {
		return nil, yamlfile.Errorf(at, "contract file %s: %w", at.Value, err)
	}
	// A contract that was cut from a config often keeps its heading.
	if len(node.Content) == 2 && node.Content[0].Value == "destination" {
		node = node.Content[1]
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	c, err := loadContract(node, notInName.ReplaceAllString(stem, "-"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at.Value, err)
	}
	c.source = source
	return c, nil
}

// loadContract lays a user's contract over the one it is like. Name is what to call it unless it says.
func loadContract(node *yaml.Node, name string) (*Contract, error) {
	if node.Kind != yaml.MappingNode {
		return nil, yamlfile.Errorf(node, "a contract must be a map of keys to values")
	}
	var spec contractSpec
	if err := yamlfile.Decode(node, &spec); err != nil {
		return nil, err
	}
	like, err := Builtin(cmp.Or(spec.Like.Value, "ietf"))
	if err != nil {
		return nil, yamlfile.Errorf(&spec.Like, "%w", err)
	}
	base := *like
	base.summary = "a contract like " + like.name
	if spec.Like.Value == "" {
		base.key.required = false
	}
	ownAPI := like.name == "ietf" && given(spec.Routes)
	if ownAPI {
		base.routes, base.name = nil, "api"
	}
	base.name = cmp.Or(name, base.name)
	c, err := spec.over(base)
	if err == nil && ownAPI && name == "" && !given(spec.Name) {
		c.name = notInName.ReplaceAllString(c.Kinds()[0], "-")
	}
	return c, err
}
