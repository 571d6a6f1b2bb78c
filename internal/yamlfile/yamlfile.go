// Package yamlfile reads the YAML that users write, and names the line of whatever is wrong with it.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Parse is Read for text in memory.
func Parse(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, next yaml.Node
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty")
	case err != nil:
		return nil, plain(err)
	}
	switch err := decoder.Decode(&next); {
	case err == nil && next.Content[0].ShortTag() != "!!null":
		return nil, Errorf(&next, "a second YAML document starts here; a file holds one")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, plain(err)
	}
	// The library finds repeated keys and runaway aliases only while it decodes values.
	var whole any
	if err := document.Decode(&whole); err != nil {
		return nil, plain(err)
	}
	return document.Content[0], nil
}

// Errorf returns an error that starts with the node's line.
func Errorf(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", at.Line, fmt.Errorf(format, args...))
}

// At returns the value under a path of keys or, where the path ends early, the last node on it.
// It serves to give a line to errors that are found after decoding.
func At(node *yaml.Node, keys ...string) *yaml.Node {
	node = Resolve(node)
	if len(keys) == 0 {
		return node
	}
	if value := under(node, keys[0]); value != nil {
		return At(value, keys[1:]...)
	}
	return node
}

// under returns a map's value for a key, also from a map that is merged into it, or nil.
func under(node *yaml.Node, key string) *yaml.Node {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		switch {
		case pair[0].Value == key:
			return pair[1]
		case pair[0].ShortTag() == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			merged = pair[1].Content
		case pair[0].ShortTag() == "!!merge":
			merged = pair[1:]
		}
	}
	for _, other := range merged {
		if value := under(Resolve(other), key); value != nil {
			return value
		}
	}
	return nil
}

// CheckVersion refuses a file of another format version. It comes before Decode, since the keys of a later
// format are no typing errors. What names the files: "configs".
func CheckVersion(root *yaml.Node, what string, version int) error {
	if root.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(root.Content, 2) {
		if value := Resolve(pair[1]); strings.EqualFold(pair[0].Value, "version") && value.Value != strconv.Itoa(version) {
			return Errorf(value, "this retrydrill reads %s of version %d, not %q", what, version, value.Value)
		}
	}
	return nil
}

// Resolve follows an alias.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Duration is a length of time as Go spells it: 90s, 1h30m.
type Duration time.Duration

// UnmarshalYAML refuses a bare number, whose unit would be a guess.
func (d *Duration) UnmarshalYAML(node *yaml.Node) error {
	if err := d.UnmarshalText([]byte(node.Value)); err != nil || *d <= 0 {
		return Errorf(node, "%q is not a length of time; write it like 500ms, 90s, 5m or 48h", node.Value)
	}
	return nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(string(text))))
	*d = Duration(parsed)
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// String leaves out trailing zero units: 25h, not 25h0m0s.
func (d Duration) String() string {
	text := time.Duration(d).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
