package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// decode reads JSON or YAML as the JSON object that it means.
func decode(text []byte) (fields.Map, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if jsonErr := json.Unmarshal(text, new(json.RawMessage)); jsonErr != nil {
		converted, err := yamlAsJSON(text)
		if syntax, ok := errors.AsType[*json.SyntaxError](jsonErr); ok && err != nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
			line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
			return nil, fmt.Errorf("line %d: it is not valid JSON: %w", line, jsonErr)
		}
		if err != nil {
			return nil, err
		}
		text = converted
	}
	root, ok := fields.AsMap(fields.Parse(string(text)))
	if !ok {
		return nil, errors.New("it is not a map of keys to values, so it is not an OpenAPI file")
	}
	return root, nil
}

func yamlAsJSON(text []byte) ([]byte, error) {
	node, err := yamlfile.Parse(text)
	if err != nil {
		return nil, err
	}
	keepTexts(node)
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, err
	}
	converted, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("it holds a value that JSON does not have: %w", err)
	}
	return converted, nil
}

// keepTexts keeps a key such as 200, and a date, as the text that was written.
func keepTexts(node *yaml.Node) {
	for i, inner := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0 && inner.ShortTag() != "!!merge"
		if inner.Kind == yaml.ScalarNode && (isKey || inner.ShortTag() == "!!timestamp") {
			inner.Tag = "!!str"
		}
		keepTexts(inner)
	}
}
