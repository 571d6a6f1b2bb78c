package config

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// NoDestination is the destination of a target that makes only effects of its own.
const NoDestination = "none"

// Effects are the kinds of effect that the target makes in its own store, in the order written.
type Effects []OwnEffect

// OwnEffect is a kind of effect, and the action that lists an operation's effects of it.
type OwnEffect struct {
	Kind   string
	Action *Action
	// key and value are where it stands in the file.
	key, value *yaml.Node
}

var kindName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *Effects) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "effects must map kinds of effect to actions, such as {shipment: {sql: \"SELECT id FROM shipment WHERE op = ${DRILL_OP}\"}}")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		own := OwnEffect{Kind: pair[0].Value, Action: &Action{}, key: pair[0], value: yamlfile.Resolve(pair[1])}
		switch {
		case !kindName.MatchString(own.Kind):
			return yamlfile.Errorf(own.key, "%q is not a name for a kind of effect; start with a letter, and use letters, digits, - and _", own.Kind)
		case slices.Contains([]string{"sql", "http", "tool"}, strings.ToLower(own.Kind)):
			return yamlfile.Errorf(own.key, "name the kind of effect first, such as effects: {shipment: {%s: ...}}", own.Kind)
		case own.value.ShortTag() == "!!null":
			return yamlfile.Errorf(own.key, "%s needs an action that lists the operation's effects: a command, sql or http", own.Kind)
		}
		if err := own.Action.UnmarshalYAML(own.value); err != nil {
			return err
		}
		*e = append(*e, own)
	}
	return nil
}

// Kinds lists the kinds.
func (e Effects) Kinds() []string {
	var kinds []string
	for _, own := range e {
		kinds = append(kinds, own.Kind)
	}
	return kinds
}

// HasDestination is false under destination: none, even if a service is behind the gates.
func (c *Config) HasDestination() bool { return len(c.Contracts) > 0 || len(c.served) > 0 }

// Kinds lists the kinds of effect that the destinations can make, and then the target's own.
func (c *Config) Kinds() []string { return append(c.destinationKinds(), c.Effects.Kinds()...) }

func (c *Config) destinationKinds() []string {
	var kinds []string
	for _, destination := range c.Destinations() {
		for _, facts := range destination.Kinds {
			if !slices.Contains(kinds, facts.Kind) {
				kinds = append(kinds, facts.Kind)
			}
		}
	}
	return kinds
}

func (c *Config) loadDestinations(root *yaml.Node) error {
	node := yamlfile.Resolve(&c.Destination)
	isNone := func(node *yaml.Node) bool { return strings.EqualFold(yamlfile.Resolve(node).Value, NoDestination) }
	switch {
	case node.Kind == yaml.SequenceNode && slices.ContainsFunc(node.Content, isNone):
		return yamlfile.Errorf(node, "none cannot stand in a list of destinations; write destination: none, or leave it out of the list")
	case !isNone(node):
		return c.loadNamed(node)
	case len(c.Effects) == 0:
		return yamlfile.Errorf(node, "destination: none needs effects, or there is nothing to count; add one, such as "+
			"effects: {transfer: {sql: \"SELECT id FROM transfer WHERE reference = ${DRILL_OP}\"}}")
	case c.Target.Webhook.Path != "":
		return yamlfile.Errorf(yamlfile.At(root, "target", "webhook"), "webhook needs a destination that sends events, and destination is none")
	}
	return nil
}

func (c *Config) checkEffects() error {
	for i, own := range c.Effects {
		isOwn := func(kind string) bool { return strings.EqualFold(kind, own.Kind) }
		for _, destination := range c.Destinations() {
			if slices.ContainsFunc(destination.Kinds, func(k history.KindFacts) bool { return isOwn(k.Kind) }) {
				return yamlfile.Errorf(own.key, "the destination %s has a kind of effect called %q already; rename this one under effects, such as to %s-row",
					destination.Name, own.Kind, own.Kind)
			}
		}
		switch action := own.Action; {
		case slices.ContainsFunc(c.Effects[:i].Kinds(), isOwn):
			return yamlfile.Errorf(own.key, "%s is under effects twice, since letter case does not tell kinds apart; rename one of them", own.Kind)
		case len(action.Captures) > 0:
			return yamlfile.Errorf(own.value, onlyInPrepare)
		case action.Tool != "":
			return yamlfile.Errorf(own.value, "effects are listed by a command, sql or http, not by a tool")
		case action.SQL != "" && !c.Target.hasDatabase():
			return yamlfile.Errorf(own.value, "an sql action needs %s under target", declared.databases().Switches())
		case action.Method != "" && len(c.Target.Start) == 0:
			return yamlfile.Errorf(own.value, "an http action needs target.start, the command of a worker that listens on DRILL_PORT")
		}
	}
	return nil
}

// checkUndoing refuses a row that is said to take back what a destination committed.
func (c *Config) checkUndoing() error {
	own := c.Effects.Kinds()
	for i, e := range c.Expect.Kinds {
		if e.Undoes != "" && slices.Contains(own, e.Kind) && !slices.Contains(own, e.Undoes) {
			return yamlfile.Errorf(c.Expect.nodes[i], "undoes: the target's own %s cannot take back a destination's %s", e.Kind, e.Undoes)
		}
	}
	return nil
}

// checkReferences refuses a variable that a reading does not have.
func (e Effects) checkReferences(known []string) error {
	known = slices.DeleteFunc(slices.Clone(known), func(name string) bool { return name == "DRILL_DELIVERY" })
	for _, own := range e {
		if own.Action.Command != "" {
			continue
		}
		if err := checkReferences(own.value, known); err != nil {
			return err
		}
	}
	return nil
}

// Names reports whether the action's own text has one of some variables.
func (a *Action) Names(variables ...string) bool {
	texts := []string{a.Command, a.Path, a.SQL, a.body}
	for _, value := range a.Headers {
		texts = append(texts, value)
	}
	for _, value := range a.form {
		texts = append(texts, value)
	}
	text := strings.Join(texts, "\n")
	return slices.ContainsFunc(variables, func(name string) bool { return strings.Contains(text, name) })
}
