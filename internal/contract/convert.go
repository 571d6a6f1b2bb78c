package contract

import (
	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Conversion turns a parameter into the field that an object holds.
type Conversion struct {
	word string
	// wrapper is an object to put each single value in.
	wrapper *Template
}

// UnmarshalYAML reads json, list or a map.
func (c *Conversion) UnmarshalYAML(node *yaml.Node) (err error) {
	if node = yamlfile.Resolve(node); node.Kind == yaml.MappingNode {
		return yamlfile.Decode(node, &c.wrapper)
	}
	c.word, err = yamlfile.Word(node, "conversion", "json", "list")
	return err
}

// Apply leaves alone a value that has the right shape already.
func (c Conversion) Apply(value any) any {
	text, isText := value.(string)
	list, isList := value.([]any)
	_, isObject := fields.AsMap(value)
	switch {
	case c.word == "json" && isText:
		return fields.Parse(text)
	case c.word == "list" && !isList:
		return []any{value}
	case c.wrapper == nil || isObject:
		return value
	case !isList:
		return c.wrapper.Fill(fields.Map{"value": value})
	}
	wrapped := make([]any, len(list))
	for i, item := range list {
		wrapped[i] = c.Apply(item)
	}
	return wrapped
}
