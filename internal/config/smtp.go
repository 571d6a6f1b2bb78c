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
	if c.SMTP {
		all = append(all, history.Contract{Name: history.SMTP, SendOnly: true, Kinds: []history.KindFacts{fake.MailFacts()}})
	}
	return all
}

// loadNamed reads one destination or a list. The mail server has no contract, so it is taken out first.
func (c *Config) loadNamed(node *yaml.Node) (err error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	others := &yaml.Node{Kind: yaml.SequenceNode, Line: node.Line, Column: node.Column}
	for _, item := range items {
		isSMTP, err := namesSMTP(yamlfile.Resolve(item))
		switch {
		case err != nil:
			return err
		case isSMTP && c.SMTP:
			return yamlfile.Errorf(item, "smtp is listed twice; one mail server takes all mail")
		case isSMTP:
			c.SMTP = true
		default:
			others.Content = append(others.Content, item)
		}
	}
	if c.SMTP && len(others.Content) == 0 {
		return nil
	}
	if c.Contracts, err = fake.Load(others, c.Dir); err != nil {
		return err
	}
	if c.SMTP && slices.ContainsFunc(c.Contracts, func(other *fake.Contract) bool { return strings.EqualFold(other.Name(), history.SMTP) }) {
		return yamlfile.Errorf(node, "two destinations are called %q; give the contract another name", history.SMTP)
	}
	var mailKinds []string
	if c.SMTP {
		mailKinds = []string{history.MailKind}
	}
	c.Contracts, err = fake.Join(c.Contracts, mailKinds...)
	return err
}

// namesSMTP reports whether a destination is the mail server, or says that its name is not known.
func namesSMTP(item *yaml.Node) (bool, error) {
	if item.Kind != yaml.ScalarNode || item.Value == "" || strings.ContainsAny(item.Value, "./") {
		return false, nil
	}
	name, err := yamlfile.Word(item, "destination", append(fake.Names(), history.SMTP)...)
	return name == history.SMTP, err
}
