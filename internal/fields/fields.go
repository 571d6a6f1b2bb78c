// Package fields holds JSON objects whose shape only their sender knows, and reads them by dotted paths.
package fields

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Map is a JSON object: a request's parameters, or an object at the destination.
// Its values are nil, bool, string, json.Number, int, int64, []any and objects of either map type.
type Map map[string]any

// AsMap reads an object of either map type.
func AsMap(value any) (Map, bool) {
	if plain, ok := value.(map[string]any); ok {
		return plain, true
	}
	f, ok := value.(Map)
	return f, ok
}

// At returns the value under a dotted path, or nil.
func (f Map) At(path string) any {
	if value, ok := f[path]; ok {
		return value
	}
	first, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		return nil
	}
	if list, ok := f[first].([]any); ok {
		return indexed(list).At(rest)
	}
	return f.Child(first).At(rest)
}

// Has reports whether there is a value, other than null, under a dotted path.
func (f Map) Has(path string) bool { return f.At(path) != nil }

// Text is the value under a dotted path, as a text.
func (f Map) Text(path string) string { return Text(f.At(path)) }

// Number is 0 unless the value spells a whole number.
func (f Map) Number(path string) int64 {
	n, err := strconv.ParseInt(f.Text(path), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// Flag accepts True as well, which is how Python spells it in a form.
func (f Map) Flag(path string) bool { return strings.EqualFold(f.Text(path), "true") }

// Child is nil, which reads as empty, unless the value is an object.
func (f Map) Child(path string) Map {
	child, _ := AsMap(f.At(path))
	return child
}

// Items reads a list, which a form spells as an object with numbers for names.
func (f Map) Items(path string) []any {
	if list, ok := f.At(path).([]any); ok {
		return list
	}
	child := f.Child(path)
	var list []any
	for _, name := range slices.SortedFunc(maps.Keys(child), byLengthThenText) {
		list = append(list, child[name])
	}
	return list
}

// IsList reports whether Items would read a list, and not the values of an ordinary object.
func (f Map) IsList(path string) bool {
	if _, ok := f.At(path).([]any); ok {
		return true
	}
	for name := range f.Child(path) {
		if _, err := strconv.Atoi(name); err != nil {
			return false
		}
	}
	return len(f.Child(path)) > 0
}

func byLengthThenText(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// Put stores a value, and makes the objects on the way to it.
func (f Map) Put(steps []string, value any) {
	for _, step := range steps[:len(steps)-1] {
		child, ok := AsMap(f[step])
		if !ok {
			child = Map{}
			f[step] = child
		}
		f = child
	}
	f[steps[len(steps)-1]] = value
}

// PutDotted stores a value under a dotted path.
func (f Map) PutDotted(path string, value any) {
	f.Put(strings.SplitN(path, ".", maxDepth+2), value)
}

// Remove deletes the value under a dotted path, and the objects that this leaves empty.
func (f Map) Remove(path string) {
	delete(f, path)
	first, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		return
	}
	if list, ok := f[first].([]any); ok {
		indexed(list).Remove(rest)
	} else if child := f.Child(first); child != nil {
		child.Remove(rest)
		if len(child) == 0 {
			delete(f, first)
		}
	}
}

// Merge lays other over f, object by object.
func (f Map) Merge(other Map) {
	for name, value := range other.Clone() {
		if inner, ok := AsMap(value); ok && f.Child(name) != nil {
			f.Child(name).Merge(inner)
		} else {
			f[name] = value
		}
	}
}

// Overlaid is Merge on a copy.
func (f Map) Overlaid(other Map) Map {
	both := f.Clone()
	both.Merge(other)
	return both
}

// Clone shares nothing with f.
func (f Map) Clone() Map {
	cloned, _ := AsMap(MapLeaves(f, func(leaf any) any { return leaf }))
	return cloned
}

// MapLeaves copies a value, passing everything but objects and lists through a function.
func MapLeaves(value any, change func(any) any) any {
	if f, ok := AsMap(value); ok {
		mapped := make(Map, len(f))
		for name, inner := range f {
			mapped[name] = MapLeaves(inner, change)
		}
		return mapped
	}
	if list, ok := value.([]any); ok {
		mapped := make([]any, len(list))
		for i, inner := range list {
			mapped[i] = MapLeaves(inner, change)
		}
		return mapped
	}
	return change(value)
}

// Text gives a string as it is, null as nothing, and any other value as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case json.Number:
		return value.String()
	case int64:
		return strconv.FormatInt(value, 10)
	}
	return JSON(value)
}

func indexed(list []any) Map {
	f := make(Map, len(list))
	for i, item := range list {
		f[strconv.Itoa(i)] = item
	}
	return f
}

const (
	maxDepth = 32
	// maxNames bounds the length of all dotted names together.
	maxNames = 4 << 20
)

// Flatten gives every value a dotted name. It reports false for parameters that are nested so deep,
// or under such long names, that the names would dwarf the request.
func (f Map) Flatten() (map[string]string, bool) {
	flat, room := map[string]string{}, maxNames
	var walk func(prefix string, f Map, depth int) bool
	walk = func(prefix string, f Map, depth int) bool {
		for name, value := range f {
			room -= len(prefix) + len(name)
			if room < 0 || depth > maxDepth {
				return false
			}
			if list, ok := value.([]any); ok {
				value = indexed(list)
			}
			if inner, ok := AsMap(value); !ok {
				flat[prefix+name] = Text(value)
			} else if !walk(prefix+name+".", inner, depth+1) {
				return false
			}
		}
		return true
	}
	ok := walk("", f, 0)
	return flat, ok
}

// Members reads a list of objects.
func (f Map) Members(path string) []Map {
	var list []Map
	for _, item := range f.Items(path) {
		member, _ := AsMap(item)
		list = append(list, member)
	}
	return list
}

// OrNull gives JSON's null for an empty text.
func OrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Nest reads names such as metadata[order] and expand[] as paths. A repeated name gives a list.
func Nest[T any](values map[string][]T) Map {
	top := Map{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		bare, isList := strings.CutSuffix(name, "[]")
		steps := strings.SplitN(bare, "[", maxDepth+2)
		for i := 1; i < len(steps); i++ {
			steps[i] = strings.TrimSuffix(steps[i], "]")
		}
		if !isList && len(values[name]) == 1 {
			top.Put(steps, values[name][0])
			continue
		}
		var list []any
		for _, value := range values[name] {
			list = append(list, value)
		}
		top.Put(steps, list)
	}
	return top
}

// JSON writes a value as compact JSON, with the names of objects sorted.
func JSON[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		// Every value is built here or was decoded from JSON.
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Parse reads a text as JSON. One that is not JSON stays a text.
func Parse(text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return text
	}
	return value
}

// JSONWithIDFirst is JSON, but each object begins with its id and its "object", where it has them.
func JSONWithIDFirst(f Map) string {
	var text strings.Builder
	writeIDFirst(&text, f)
	return text.String()
}

func writeIDFirst(text *strings.Builder, value any) {
	if list, ok := value.([]any); ok {
		text.WriteByte('[')
		for i, item := range list {
			if i > 0 {
				text.WriteByte(',')
			}
			writeIDFirst(text, item)
		}
		text.WriteByte(']')
		return
	}
	f, ok := AsMap(value)
	if !ok {
		text.WriteString(JSON(value))
		return
	}
	names := slices.Sorted(maps.Keys(f))
	for _, first := range []string{"object", "id"} {
		if i := slices.Index(names, first); i > 0 {
			names = slices.Insert(slices.Delete(names, i, i+1), 0, first)
		}
	}
	text.WriteByte('{')
	for i, name := range names {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString(JSON(name) + ":")
		writeIDFirst(text, f[name])
	}
	text.WriteByte('}')
}
