package contract

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Template is a JSON value, written in YAML, whose strings may hold ${name}.
type Template struct{ value any }

var (
	placeholder        = regexp.MustCompile(`\$\{\s*([^{}\s]+)\s*\}`)
	foreignPlaceholder = regexp.MustCompile(`\{\{ *\.?([A-Za-z_][\w.]*) *\}\}`)
)

// UnmarshalYAML keeps dates and other scalars that JSON lacks as the text that was written.
func (t *Template) UnmarshalYAML(node *yaml.Node) error {
	asText(node)
	var value any
	if err := node.Decode(&value); err != nil {
		return yamlfile.Errorf(node, "%w", err)
	}
	text, err := json.Marshal(value)
	if err != nil {
		return yamlfile.Errorf(node, "this cannot be written as JSON: %w", err)
	}
	if name := foreignPlaceholder.FindSubmatch(text); name != nil {
		return yamlfile.Errorf(node, "write ${%s} instead of %s", name[1], name[0])
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(&t.value)
}

func asText(node *yaml.Node) {
	for i, inner := range node.Content {
		isName := node.Kind == yaml.MappingNode && i%2 == 0 && inner.ShortTag() != "!!merge"
		if inner.Kind == yaml.ScalarNode && (isName || inner.ShortTag() == "!!timestamp") {
			inner.Tag = "!!str"
		}
		asText(inner)
	}
}

// Fill replaces the placeholders. A string that is nothing but one takes the type of its value.
func (t *Template) Fill(values fields.Map) any {
	return fields.MapLeaves(t.value, func(leaf any) any {
		text, ok := leaf.(string)
		if !ok {
			return leaf
		}
		valueOf := func(match string) any { return values.At(strings.TrimSpace(match[2 : len(match)-1])) }
		if text != "" && placeholder.FindString(text) == text {
			return fields.MapLeaves(valueOf(text), func(leaf any) any { return leaf })
		}
		return placeholder.ReplaceAllStringFunc(text, func(match string) string { return fields.Text(valueOf(match)) })
	})
}
