package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Destinations returns what the rules need to know of each destination.
func (c *Config) Destinations() []history.Contract {
	var all []history.Contract
	for _, contract := range c.Contracts {
		all = append(all, contract.Facts())
	}
	for _, p := range c.Protocols().At(AsDestination) {
		all = append(all, p.Destination.Contract)
	}
	for _, p := range c.Protocols() {
		if p.Fronts != nil {
			all = append(all, p.Fronts(c)...)
		}
	}
	return all
}

// ContractNotes tells of the routes that the contracts' OpenAPI files could not give.
func (c *Config) ContractNotes() (notes []string) {
	for _, contract := range c.Contracts {
		notes = append(notes, contract.Notes()...)
	}
	return notes
}

// Routes returns those of every destination.
func (c *Config) Routes() (all []fake.RouteInfo) {
	for _, p := range c.Protocols().At(AsDestination) {
		all = append(all, p.Destination.Routes...)
	}
	for _, contract := range c.Contracts {
		all = append(all, contract.Routes()...)
	}
	return all
}

// loadNamed reads one destination or a list. Protocols have no contract, so they are taken out first.
func (c *Config) loadNamed(node *yaml.Node) (err error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	others := &yaml.Node{Kind: yaml.SequenceNode, Line: node.Line, Column: node.Column}
	for _, item := range items {
		key, err := namedProtocol(yamlfile.Resolve(item))
		switch {
		case err != nil:
			return err
		case key == "":
			others.Content = append(others.Content, item)
		case slices.Contains(c.served, key):
			return yamlfile.Errorf(item, "%s is listed twice; one server takes all that is sent to it", key)
		default:
			c.served = append(c.served, key)
		}
	}
	if len(c.served) > 0 && len(others.Content) == 0 {
		return nil
	}
	servedKinds := c.destinationKinds()
	if c.Contracts, err = fake.Load(others, c.Dir); err != nil {
		return err
	}
	for _, key := range c.served {
		if slices.ContainsFunc(c.Contracts, func(other *fake.Contract) bool { return strings.EqualFold(other.Name(), key) }) {
			return yamlfile.Errorf(node, "two destinations are called %q; give the contract another name", key)
		}
	}
	c.Contracts, err = fake.Join(c.Contracts, servedKinds...)
	return err
}

// namedProtocol returns the key of the protocol that a destination names, if any, or says that its name is not known.
func namedProtocol(item *yaml.Node) (string, error) {
	if item.Kind != yaml.ScalarNode || item.Value == "" || strings.ContainsAny(item.Value, "./") {
		return "", nil
	}
	keys := declared.At(AsDestination).keys()
	name, err := yamlfile.Word(item, "destination", append(fake.Names(), keys...)...)
	if !slices.Contains(keys, name) {
		return "", err
	}
	return name, nil
}
