package config

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

const maxTurns, maxCallsInTurn = 50, 50

// Model is the script of an agent's model.
type Model struct {
	Turns []Turn `yaml:"turns"`
	// Hosts are those whose requests the model takes from the proxy.
	Hosts []string `yaml:"hosts"`
}

// Turn is one answer of the model: calls of tools, which are tool actions, or else a text.
type Turn struct {
	Calls []*Action
	Say   string
	// When, if set, keeps the turn for conversations whose prompt has that text.
	When string
}

const turnForms = "a turn is {tool: NAME, arguments: {...}}, a list of those for parallel calls, or {say: TEXT}"

// UnmarshalYAML implements yaml.Unmarshaler.
func (t *Turn) UnmarshalYAML(node *yaml.Node) error {
	parts := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		parts = node.Content
	}
	if len(parts) > maxCallsInTurn {
		return yamlfile.Errorf(node, "the turn has %d calls; the limit is %d", len(parts), maxCallsInTurn)
	}
	for _, part := range parts {
		if err := t.add(yamlfile.Resolve(part), node.Kind == yaml.SequenceNode); err != nil {
			return err
		}
	}
	return nil
}

func (t *Turn) add(node *yaml.Node, inList bool) error {
	var written struct {
		Tool      string    `yaml:"tool"`
		Arguments yaml.Node `yaml:"arguments"`
		Say       string    `yaml:"say"`
		When      string    `yaml:"when"`
	}
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, turnForms)
	}
	if err := yamlfile.Decode(node, &written); err != nil {
		return err
	}
	call := &Action{Tool: strings.TrimSpace(written.Tool), body: "{}"}
	hasArguments, says := written.Arguments.ShortTag() != "!!null", strings.TrimSpace(written.Say) != ""
	when := strings.TrimSpace(written.When)
	if when != "" && t.When != "" && when != t.When {
		return yamlfile.Errorf(node, "the calls of one turn differ in when; one of them is enough")
	}
	t.When = cmp.Or(t.When, when)
	switch {
	case says && call.Tool == "" && !hasArguments && !inList:
		t.Say = written.Say
		return nil
	case says || call.Tool == "":
		return yamlfile.Errorf(node, turnForms)
	case hasArguments && yamlfile.Resolve(&written.Arguments).Kind != yaml.MappingNode:
		return yamlfile.Errorf(&written.Arguments, "arguments must be a map, such as {order: \"${DRILL_OP}\"}")
	case hasArguments:
		arguments, err := asJSON(&written.Arguments)
		if err != nil {
			return err
		}
		call.body = string(arguments)
	}
	t.Calls = append(t.Calls, call)
	return nil
}

// ReadModel decodes and checks a script.
func ReadModel(node *yaml.Node) (*Model, error) {
	if node.Kind != yaml.MappingNode {
		return nil, yamlfile.Errorf(node, "model must be a map of keys to values")
	}
	m := &Model{}
	if err := yamlfile.Decode(node, m); err != nil {
		return nil, err
	}
	return m, m.check(node)
}

func (m *Model) check(node *yaml.Node) error {
	switch {
	case len(m.Turns) == 0:
		return yamlfile.Errorf(node, "model needs turns; %s", turnForms)
	case len(m.Turns) > maxTurns:
		return yamlfile.Errorf(node, "the script has %d turns; the limit is %d", len(m.Turns), maxTurns)
	case len(m.Turns) < len(yamlfile.At(node, "turns").Content) || slices.ContainsFunc(m.Turns, func(t Turn) bool { return t.Say == "" && t.Calls == nil }):
		return yamlfile.Errorf(yamlfile.At(node, "turns"), "a turn is empty; %s", turnForms)
	}
	return nil
}

// NamesParams reports whether the script hands the operation's amount or text to a tool.
func (m *Model) NamesParams() bool {
	return slices.ContainsFunc(m.Turns, func(t Turn) bool {
		return slices.ContainsFunc(t.Calls, func(call *Action) bool { return call.Names("DRILL_AMOUNT", "DRILL_TEXT") })
	})
}
