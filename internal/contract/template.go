package contract

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Template is a JSON value, written in YAML, whose strings may hold ${name}.
type Template struct{ value any }

var (
	placeholder        = regexp.MustCompile(`\$\{\s*([^{}\s]+(?:\{\})?)\s*\}`)
	timePlaceholder    = regexp.MustCompile(`\$\{\s*now\.(\w+)`)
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
	for _, now := range timePlaceholder.FindAllSubmatch(text, -1) {
		if !slices.Contains([]string{"unix", "rfc3339", "rfc2822"}, string(now[1])) {
			return yamlfile.Errorf(node, "there is no ${now.%s}; write ${now.unix}, ${now.rfc3339} or ${now.rfc2822}", now[1])
		}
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
	filled, _ := fill(t.value, values)
	return filled
}

// fill reports false for a value that is to be left out.
func fill(written any, values fields.Map) (any, bool) {
	if object, ok := fields.AsMap(written); ok {
		filled := fields.Map{}
		for name, inner := range object {
			if value, kept := fill(inner, values); kept {
				name, _ = fillText(name, values)
				filled[name] = value
			}
		}
		return filled, true
	}
	switch written := written.(type) {
	case []any:
		filled := []any{}
		for _, inner := range written {
			if value, kept := fill(inner, values); kept {
				filled = append(filled, value)
			}
		}
		return filled, true
	case string:
		if written != "" && placeholder.FindString(written) == written {
			value, optional := valueOf(written, values)
			return fields.MapLeaves(value, func(leaf any) any { return leaf }), value != nil || !optional
		}
		text, _ := fillText(written, values)
		return text, true
	}
	return written, true
}

// fillText also reports whether every placeholder had a value.
func fillText(written string, values fields.Map) (text string, whole bool) {
	whole = true
	text = placeholder.ReplaceAllStringFunc(written, func(match string) string {
		value, _ := valueOf(match, values)
		whole = whole && value != nil
		return fields.Text(value)
	})
	return text, whole
}

// valueOf reads ${name}, ${name?} or ${name|fallback}. A fallback that is not JSON is a text.
func valueOf(match string, values fields.Map) (value any, optional bool) {
	name, fallback, hasFallback := strings.Cut(strings.TrimSpace(match[2:len(match)-1]), "|")
	name, optional = strings.CutSuffix(name, "?")
	if value = values.At(name); value == nil && hasFallback {
		return fields.Parse(fallback), optional
	}
	return value, optional
}

func (t *Template) isObject() bool {
	_, ok := fields.AsMap(t.value)
	return ok
}

// names reports whether the template has a placeholder for a value, or for a part of it.
func (t *Template) names(name string) bool {
	return regexp.MustCompile(`\$\{\s*` + name + `\b`).MatchString(fields.JSON(t.value))
}
