package config

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// FieldLists is the config's matters or its ignore.
type FieldLists []fieldList

// fieldList is the fields that are written under one kind.
type fieldList struct {
	kind   string
	key    *yaml.Node
	fields []*yaml.Node
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (f *FieldLists) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return yamlfile.Errorf(node, "matters and ignore map kinds of effect to fields, such as {payment: [description]}")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		list, written := fieldList{key: pair[0]}, []*yaml.Node{pair[1]}
		if value := yamlfile.Resolve(pair[1]); value.Kind == yaml.SequenceNode {
			written = value.Content
		}
		for _, field := range written {
			if field = yamlfile.Resolve(field); field.Kind != yaml.ScalarNode || field.Value == "" {
				return yamlfile.Errorf(field, "%s needs a field or a list of fields, such as [quantity, metadata.source]", pair[0].Value)
			}
			list.fields = append(list.fields, field)
		}
		*f = append(*f, list)
	}
	return nil
}

// ByKind returns the fields of each kind, which is spelled as the run spells it. It is nil if there are none.
func (f FieldLists) ByKind() history.FieldLists {
	if len(f) == 0 {
		return nil
	}
	lists := history.FieldLists{}
	for _, list := range f {
		for _, field := range list.fields {
			lists[list.kind] = append(lists[list.kind], field.Value)
		}
	}
	return lists
}

func (f FieldLists) findKinds(key string, made []string) (err error) {
	if !slices.Contains(made, history.Webhooks) {
		made = append(slices.Clip(made), history.Webhooks)
	}
	for i := range f {
		if f[i].kind, err = yamlfile.Word(f[i].key, "kind of effect", made...); err != nil {
			return err
		}
		if slices.ContainsFunc(f[:i], func(earlier fieldList) bool { return earlier.kind == f[i].kind }) {
			return yamlfile.Errorf(f[i].key, "%s is under %s twice; put its fields in one list", f[i].kind, key)
		}
	}
	return nil
}

func (c *Config) checkFieldLists() error {
	if err := c.Matters.findKinds("matters", c.Kinds()); err != nil {
		return err
	}
	if err := c.Ignore.findKinds("ignore", c.Kinds()); err != nil {
		return err
	}
	matters := c.Matters.ByKind()
	for _, list := range c.Ignore {
		for _, field := range list.fields {
			if slices.Contains(matters[list.kind], field.Value) {
				return yamlfile.Errorf(field, "%q of %s is under both matters and ignore; remove it from one of them", field.Value, list.kind)
			}
		}
	}
	return nil
}

// ListedField is one field under matters or ignore. Under the kind history.Webhooks it is a type of event.
type ListedField struct {
	// Under is "matters" or "ignore".
	Under, Kind, Field string

	path string
	node *yaml.Node
}

// Errorf makes an error that starts with the config's path and the field's line.
func (f ListedField) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.path, yamlfile.Errorf(f.node, format, args...))
}

// ListedFields returns the fields under matters and then those under ignore, in the order written.
// Load cannot check their names, since only the clean runs show which fields exist.
func (c *Config) ListedFields() []ListedField {
	var all []ListedField
	add := func(under string, lists FieldLists) {
		for _, list := range lists {
			for _, field := range list.fields {
				all = append(all, ListedField{Under: under, Kind: list.kind, Field: field.Value, path: c.Path, node: field})
			}
		}
	}
	add("matters", c.Matters)
	add("ignore", c.Ignore)
	return all
}
