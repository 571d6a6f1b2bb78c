package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// With returns a copy of a map that has a value under a path of keys. Every node keeps its line.
// The zero value, which stands for a key that was not written, changes nothing.
func With(node, value *yaml.Node, keys ...string) *yaml.Node {
	switch {
	case value.IsZero():
		return node
	case len(keys) == 0:
		return value
	}
	changed := yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Line: value.Line}
	var inner *yaml.Node
	if node != nil && Resolve(node).Kind == yaml.MappingNode {
		node = Resolve(node)
		changed.Line, inner = node.Line, under(node, keys[0])
		for pair := range slices.Chunk(node.Content, 2) {
			if !strings.EqualFold(pair[0].Value, keys[0]) {
				changed.Content = append(changed.Content, pair...)
			}
		}
	}
	key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: keys[0], Line: value.Line}
	changed.Content = append(changed.Content, key, With(inner, value, keys[1:]...))
	return &changed
}

// Joined is With, but a map adds its entries to those that are there.
func Joined(node, value *yaml.Node, keys ...string) *yaml.Node {
	if value = Resolve(value); value.Kind != yaml.MappingNode {
		return With(node, value, keys...)
	}
	for pair := range slices.Chunk(value.Content, 2) {
		node = With(node, pair[1], append(slices.Clip(keys), pair[0].Value)...)
	}
	return node
}
