package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// Decode fills a value from a node. A key that its structs lack is an error that names the nearest valid one.
// The keys of structs may be written in any letter case; Decode lowers them in the node.
// A type with its own UnmarshalYAML should call Decode for its parts.
func Decode[T any](node *yaml.Node, into *T) error {
	if err := fit(node, reflect.TypeFor[T](), "this"); err != nil {
		return err
	}
	return plain(node.Decode(into))
}

// Word returns the choice that a node spells, in any letter case. What names the thing chosen: "clock".
func Word[S ~string](node *yaml.Node, what string, choices ...S) (S, error) {
	word, err := Choose(node.Value, what, choices...)
	if err != nil {
		return "", Errorf(node, "%w", err)
	}
	return word, nil
}

// Choose is Word for text that has no line.
func Choose[S ~string](text, what string, choices ...S) (S, error) {
	var names []string
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(text), string(choice)) {
			return choice, nil
		}
		names = append(names, string(choice))
	}
	if len(names) == 0 {
		return "", fmt.Errorf("unknown %s %q; there are none", what, text)
	}
	return "", fmt.Errorf("unknown %s %q; did you mean %q? (valid: %s)", what, text, Nearest(text, names), strings.Join(names, ", "))
}

// Nearest returns the name that text is most likely a slip for. There must be at least one.
func Nearest(text string, names []string) string {
	text = strings.ToLower(text[:min(len(text), 100)])
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }
	// The distance between the letters in any order counts too, since two that are swapped are a small slip.
	distance := func(name string) int {
		name = strings.ToLower(name)
		return 2*levenshtein.ComputeDistance(text, name) + levenshtein.ComputeDistance(letters(text), letters(name))
	}
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}

// fit checks that a node has the shape and the keys of a type.
func fit(node *yaml.Node, t reflect.Type, name string) error {
	node = Resolve(node)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	ownsDecoding := reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]())
	if ownsDecoding || t == reflect.TypeFor[yaml.Node]() || t.Kind() == reflect.Interface || node.ShortTag() == "!!null" {
		return nil
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		if node.Kind != yaml.MappingNode {
			return Errorf(node, "%s must be a map of keys to values", name)
		}
		return fitEntries(node, t)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			return Errorf(node, "%s must be a list", name)
		}
		for _, item := range node.Content {
			if err := fit(item, t.Elem(), "each item of "+name); err != nil {
				return err
			}
		}
	case reflect.Int, reflect.Int64:
		// Quotes change nothing, and a leading zero does not make it octal.
		if n, err := strconv.Atoi(strings.TrimSpace(node.Value)); err == nil {
			node.Value, node.Tag = strconv.Itoa(n), "!!int"
		}
		if node.ShortTag() != "!!int" {
			return Errorf(node, "%s must be a whole number, not %q", name, node.Value)
		}
	case reflect.Bool:
		if word, err := Choose(node.Value, "", "true", "false"); err == nil {
			node.Value, node.Tag = word, "!!bool"
		}
		if node.Decode(new(bool)) != nil {
			return Errorf(node, "%s must be true or false, not %q", name, node.Value)
		}
	default:
		if node.Kind != yaml.ScalarNode {
			return Errorf(node, "%s must be a single value; put it in quotes if it holds { [ or a colon", name)
		}
	}
	return nil
}

func fitEntries(node *yaml.Node, t reflect.Type) error {
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		var valueType reflect.Type
		switch {
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			valueType = reflect.SliceOf(t)
		case key.ShortTag() == "!!merge":
			valueType = t
		case t.Kind() == reflect.Map:
			if valueType = t.Elem(); valueType.Kind() == reflect.String {
				keepText(Resolve(value))
			}
			keepText(key)
		default:
			fields := keysOf(t)
			known, err := Word(key, "key", slices.Sorted(maps.Keys(fields))...)
			if err != nil {
				return cmp.Or(misplaced(key, fields), err)
			}
			key.Value, valueType = known, fields[known]
		}
		if err := fit(value, valueType, key.Value); err != nil {
			return err
		}
	}
	return nil
}

// keepText keeps the words null and ~ from being read as nothing, where any text is a value.
func keepText(node *yaml.Node) {
	if node.ShortTag() == "!!null" {
		node.Tag = "!!str"
	}
}

// misplaced returns an error for a key that is valid one level further in, or else nil.
func misplaced(key *yaml.Node, fields map[string]reflect.Type) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if t := fields[name]; t.Kind() == reflect.Struct && keysOf(t)[strings.ToLower(key.Value)] != nil {
			return Errorf(key, "unknown key %q here; it belongs under %s, so indent it", key.Value, name)
		}
	}
	return nil
}

// OpenKeys is an inline map that holds those keys of a struct which are known only at run time.
type OpenKeys interface{ Keys() []string }

// keysOf maps a struct's YAML keys to their types. Only tagged fields are keys.
func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for field := range t.Fields() {
		switch name, options, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case options == "inline" && field.Type.Implements(reflect.TypeFor[OpenKeys]()):
			for _, key := range reflect.Zero(field.Type).Interface().(OpenKeys).Keys() {
				keys[key] = field.Type.Elem()
			}
		case options == "inline":
			maps.Copy(keys, keysOf(field.Type))
		case name != "" && name != "-":
			keys[name] = field.Type
		}
	}
	return keys
}

// plain drops the library's heading from its errors, so that they start with their line,
// and says what is usually behind those that puzzle people.
func plain(err error) error {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(strings.Join(list.Errors, "; "))
	}
	text, fromLibrary := strings.CutPrefix(err.Error(), "yaml: ")
	if !fromLibrary {
		return err
	}
	for _, hint := range [][2]string{
		{"did not find expected ',' or", "inside { } or [ ], put quotes round a value that holds braces, such as ${NAME}"},
		{"cannot start any token", "indent with spaces, not tabs, leave out ``` lines, and put quotes round a value that starts with @, % or `"},
		{"mapping values are not allowed", "check the indentation, look for a no-break space, and put quotes round a value that holds \": \""},
		{"UTF-8", "save the file as UTF-8"},
	} {
		if strings.Contains(text, hint[0]) {
			text += "; " + hint[1]
		}
	}
	return errors.New(text)
}
