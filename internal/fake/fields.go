package fake

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// fields is a JSON object: a request's parameters, or an object at the destination.
// Its values are nil, bool, string, json.Number, int64, []any and objects of either map type.
type fields map[string]any

func asFields(value any) (fields, bool) {
	if plain, ok := value.(map[string]any); ok {
		return plain, true
	}
	f, ok := value.(fields)
	return f, ok
}

// at returns the value under a dotted path, or nil.
func (f fields) at(path string) any {
	if value, ok := f[path]; ok {
		return value
	}
	first, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		return nil
	}
	if list, ok := f[first].([]any); ok {
		return indexed(list).at(rest)
	}
	return f.child(first).at(rest)
}

func (f fields) has(path string) bool    { return f.at(path) != nil }
func (f fields) text(path string) string { return textOf(f.at(path)) }

// number is 0 unless the value spells a whole number.
func (f fields) number(path string) int64 {
	n, err := strconv.ParseInt(f.text(path), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// flag accepts True as well, which is how Python spells it in a form.
func (f fields) flag(path string) bool { return strings.EqualFold(f.text(path), "true") }

// child is nil, which reads as empty, unless the value is an object.
func (f fields) child(path string) fields {
	child, _ := asFields(f.at(path))
	return child
}

// items reads a list, which a form spells as an object with numbers for names.
func (f fields) items(path string) []any {
	if list, ok := f.at(path).([]any); ok {
		return list
	}
	child := f.child(path)
	var list []any
	for _, name := range slices.SortedFunc(maps.Keys(child), byLengthThenText) {
		list = append(list, child[name])
	}
	return list
}

// isList reports whether items would read a list, and not the values of an ordinary object.
func (f fields) isList(path string) bool {
	if _, ok := f.at(path).([]any); ok {
		return true
	}
	for name := range f.child(path) {
		if _, err := strconv.Atoi(name); err != nil {
			return false
		}
	}
	return len(f.child(path)) > 0
}

func byLengthThenText(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

func (f fields) put(steps []string, value any) {
	for _, step := range steps[:len(steps)-1] {
		child, ok := asFields(f[step])
		if !ok {
			child = fields{}
			f[step] = child
		}
		f = child
	}
	f[steps[len(steps)-1]] = value
}

// remove deletes the value under a dotted path, and the objects that this leaves empty.
func (f fields) remove(path string) {
	delete(f, path)
	first, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		return
	}
	if list, ok := f[first].([]any); ok {
		indexed(list).remove(rest)
	} else if child := f.child(first); child != nil {
		child.remove(rest)
		if len(child) == 0 {
			delete(f, first)
		}
	}
}

// merge lays other over f, object by object.
func (f fields) merge(other fields) {
	for name, value := range other.clone() {
		if inner, ok := asFields(value); ok && f.child(name) != nil {
			f.child(name).merge(inner)
		} else {
			f[name] = value
		}
	}
}

// overlaid is merge on a copy.
func (f fields) overlaid(other fields) fields {
	both := f.clone()
	both.merge(other)
	return both
}

func (f fields) clone() fields {
	cloned, _ := asFields(mapLeaves(f, func(leaf any) any { return leaf }))
	return cloned
}

// mapLeaves copies a value, passing everything but objects and lists through a function.
func mapLeaves(value any, change func(any) any) any {
	if f, ok := asFields(value); ok {
		mapped := make(fields, len(f))
		for name, inner := range f {
			mapped[name] = mapLeaves(inner, change)
		}
		return mapped
	}
	if list, ok := value.([]any); ok {
		mapped := make([]any, len(list))
		for i, inner := range list {
			mapped[i] = mapLeaves(inner, change)
		}
		return mapped
	}
	return change(value)
}

func textOf(value any) string {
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
	return jsonText(value)
}

func indexed(list []any) fields {
	f := make(fields, len(list))
	for i, item := range list {
		f[strconv.Itoa(i)] = item
	}
	return f
}

const maxDepth = 32

// flatten gives every value a dotted name. It reports false for parameters that are nested so deep,
// or under such long names, that the names would dwarf the request.
func (f fields) flatten() (map[string]string, bool) {
	flat, room := map[string]string{}, 4*maxBody
	var walk func(prefix string, f fields, depth int) bool
	walk = func(prefix string, f fields, depth int) bool {
		for name, value := range f {
			if room -= len(prefix) + len(name); room < 0 || depth > maxDepth {
				return false
			}
			if list, ok := value.([]any); ok {
				value = indexed(list)
			}
			if inner, ok := asFields(value); !ok {
				flat[prefix+name] = textOf(value)
			} else if !walk(prefix+name+".", inner, depth+1) {
				return false
			}
		}
		return true
	}
	ok := walk("", f, 0)
	return flat, ok
}
