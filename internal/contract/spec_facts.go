package contract

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// FactsSpec is what a route, or a provider's table of kinds, states of a kind of effect.
type FactsSpec struct {
	Role    yaml.Node `yaml:"role"`
	Undoes  yaml.Node `yaml:"undoes"`
	Matters yaml.Node `yaml:"matters"`
	Notes   yaml.Node `yaml:"notes"`
}

func (s *FactsSpec) statesAny() bool {
	return given(s.Role) || given(s.Undoes) || given(s.Matters) || given(s.Notes)
}

// addFacts merges what is written at a node with what the contract states of the kind already.
func (c *Contract) addFacts(kind string, spec *FactsSpec, at *yaml.Node) (err error) {
	if !spec.statesAny() {
		return nil
	}
	var stated history.KindFacts
	if given(spec.Role) {
		if stated.Role, err = yamlfile.Word(yamlfile.Resolve(&spec.Role), "role", history.Money, history.Notice, history.Optional, history.Record); err != nil {
			return err
		}
	}
	if stated.Matters, err = readFields(spec.Matters); err != nil {
		return err
	}
	if stated.Notes, err = readFields(spec.Notes); err != nil {
		return err
	}
	for _, item := range oneOrSeveral(spec.Undoes) {
		undo, err := ReadUndo(item)
		if err != nil {
			return err
		}
		stated.Undoes, c.Undone = append(stated.Undoes, undo), append(slices.Clip(c.Undone), Mention{undo.Kind, item.Line})
	}
	facts, err := merged(c.FactsOf(kind), stated)
	if err != nil {
		return yamlfile.Errorf(at, "%w", err)
	}
	// The map may be that of the contract which this one is like.
	all := map[string]history.KindFacts{}
	maps.Copy(all, c.facts)
	all[strings.ToLower(kind)], c.facts = facts, all
	return nil
}

// addKinds reads the table in which a provider states the facts of the kinds that its code makes.
func (c *Contract) addKinds(table map[string]yaml.Node) error {
	for _, kind := range slices.Sorted(maps.Keys(table)) {
		var spec FactsSpec
		node := table[kind]
		if err := yamlfile.Decode(&node, &spec); err != nil {
			return err
		}
		if err := c.addFacts(kind, &spec, &node); err != nil {
			return err
		}
	}
	return nil
}

// oneOrSeveral returns a list's items, or a single value as a list of one.
func oneOrSeveral(written yaml.Node) []*yaml.Node {
	node := yamlfile.Resolve(&written)
	switch {
	case !given(*node):
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	}
	return []*yaml.Node{node}
}

func readFields(list yaml.Node) ([]string, error) {
	var names []string
	for _, item := range oneOrSeveral(list) {
		name, err := readField(item)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

func readField(node *yaml.Node) (string, error) {
	node = yamlfile.Resolve(node)
	isPosition := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	if node.Kind != yaml.ScalarNode || slices.ContainsFunc(strings.Split(node.Value, "."), isPosition) || strings.ContainsAny(node.Value, "[]*") {
		return "", yamlfile.Errorf(node, "a field is a dotted name without positions in lists or wildcards, such as amount or line_items.quantity")
	}
	return node.Value, nil
}

// ReadUndo reads a kind of effect that is taken back: its name, or a map that also tells the amounts.
func ReadUndo(node *yaml.Node) (history.Undo, error) {
	var spec struct {
		Kind   string `yaml:"kind"`
		Whole  bool   `yaml:"whole"`
		Amount string `yaml:"amount"`
		Of     string `yaml:"of"`
		Scale  string `yaml:"scale"`
	}
	if node = yamlfile.Resolve(node); node.Kind != yaml.MappingNode {
		spec.Kind = node.Value
	} else if err := yamlfile.Decode(node, &spec); err != nil {
		return history.Undo{}, err
	}
	undo := history.Undo{Kind: spec.Kind, UndoAmounts: history.UndoAmounts{Whole: spec.Whole, Amount: spec.Amount, Of: spec.Of}}
	switch {
	case spec.Kind == "":
		return undo, yamlfile.Errorf(node, "undoes needs one kind of effect here, as in undoes: payment or undoes: {kind: payment, amount: amount, of: amount}")
	case spec.Amount+spec.Of+spec.Scale == "":
		return undo, nil
	case spec.Whole:
		return undo, yamlfile.Errorf(node, "whole: true takes back everything, so it has no amount, of or scale; remove those, or remove whole")
	case spec.Amount == "" || spec.Of == "":
		return undo, yamlfile.Errorf(node, "to compare amounts, undoes needs both amount (this effect's field) and of (the field of the %s)", spec.Kind)
	}
	for _, key := range []string{"amount", "of"} {
		if _, err := readField(yamlfile.At(node, key)); err != nil {
			return undo, err
		}
	}
	if spec.Scale == "" {
		return undo, nil
	}
	scale, err := strconv.ParseFloat(spec.Scale, 64)
	if err != nil || !(scale > 0) || math.IsInf(scale, 0) {
		return undo, yamlfile.Errorf(yamlfile.At(node, "scale"), "scale must be a number above 0, such as 100, not %q", spec.Scale)
	}
	undo.Scale = scale
	return undo, nil
}
