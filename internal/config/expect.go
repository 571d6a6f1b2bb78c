package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Expect is the user's own word on which effects an operation calls for.
type Expect struct {
	Kinds []history.Expectation
	nodes []*yaml.Node
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (e *Expect) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "expect must map kinds of effect to counts, such as {payment: 1}")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		expectation, err := bounds(yamlfile.Resolve(pair[1]))
		if err != nil {
			return err
		}
		expectation.Kind = pair[0].Value
		e.Kinds, e.nodes = append(e.Kinds, expectation), append(e.nodes, pair[0])
	}
	return nil
}

func bounds(node *yaml.Node) (history.Expectation, error) {
	var written struct {
		Min    int       `yaml:"min"`
		Max    *int      `yaml:"max"`
		Undoes yaml.Node `yaml:"undoes"`
	}
	var err error
	switch {
	case node.Kind == yaml.MappingNode:
		err = yamlfile.Decode(node, &written)
	case node.ShortTag() != "!!null" && node.Kind == yaml.ScalarNode:
		err = yamlfile.Decode(node, &written.Min)
		written.Max = &written.Min
	default:
		err = yamlfile.Errorf(node, "a kind of effect needs a count, or bounds such as {min: 0, max: 1}")
	}
	var undo history.Undo
	if err == nil && !written.Undoes.IsZero() && written.Undoes.ShortTag() != "!!null" {
		undo, err = contract.ReadUndo(&written.Undoes)
	}
	e := history.Expectation{Min: written.Min, Max: -1, Undoes: undo.Kind, UndoAmounts: undo.UndoAmounts}
	switch {
	case err != nil:
		return e, err
	case written.Min < 0:
		return e, yamlfile.Errorf(node, "a count cannot be negative")
	case written.Max == nil:
		return e, nil
	case *written.Max < written.Min:
		return e, yamlfile.Errorf(node, "max is less than min")
	}
	e.Max = *written.Max
	return e, nil
}

func (e *Expect) check(made []string) (err error) {
	var listed []string
	for i := range e.Kinds {
		if e.Kinds[i].Kind, err = yamlfile.Word(e.nodes[i], "kind of effect", made...); err != nil {
			return err
		}
		if slices.Contains(listed, e.Kinds[i].Kind) {
			return yamlfile.Errorf(e.nodes[i], "%s is under expect twice", e.Kinds[i].Kind)
		}
		listed = append(listed, e.Kinds[i].Kind)
	}
	for i, kind := range e.Kinds {
		if kind.Undoes == "" {
			continue
		}
		if e.Kinds[i].Undoes, err = yamlfile.Choose(kind.Undoes, "kind of effect", made...); err != nil {
			return yamlfile.Errorf(e.nodes[i], "undoes: %w", err)
		}
		if e.Kinds[i].Undoes == kind.Kind {
			return yamlfile.Errorf(e.nodes[i], "undoes: %s cannot undo itself; name the kind that it takes back", kind.Kind)
		}
	}
	return nil
}
