package content

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// OrderOf is put before a list's name to name the order of its elements.
const OrderOf = "order of "

func isPosition(step string) bool { return step != "" && strings.Trim(step, "0123456789") == "" }

// Column returns the name of a field without its positions in lists: "lines.price" for lines.0.price.
// A name that is nothing but positions stays as it is.
func Column(name string) string {
	if !strings.ContainsAny(name, "0123456789") {
		return name
	}
	if steps := slices.DeleteFunc(strings.Split(name, "."), isPosition); len(steps) > 0 {
		return strings.Join(steps, ".")
	}
	return name
}

// Covers reports whether a name under matters, notes or ignore is that of a field, or of an object or a list around it.
func Covers(listed, name string) bool {
	return strings.HasPrefix(lower(Column(name))+".", lower(Column(listed))+".")
}

// Covering returns the length of the longest of some listed names that Covers a field, or 0 if none does.
func Covering(listed []string, name string) (length int) {
	for _, one := range listed {
		if Covers(one, name) {
			length = max(length, len(Column(one)))
		}
	}
	return length
}

// ListsAround names the lists that a field is in, the outermost first, each with a final dot: "lines." for lines.0.price.
func ListsAround(name string) (lists []string) {
	path := strings.Split(name, ".")
	for i := 1; i < len(path); i++ {
		if isPosition(path[i]) {
			lists = append(lists, strings.Join(path[:i], ".")+".")
		}
	}
	return lists
}

// FieldNames lists the names that any of some sets of fields has, sorted.
func FieldNames(all ...map[string]string) []string {
	names := map[string]string{}
	for _, params := range all {
		maps.Copy(names, params)
	}
	return slices.Sorted(maps.Keys(names))
}

// Unfolded returns fields in which each JSON object, such as a queue message's body, stands as fields of its own: body.quantity.
func Unfolded(params map[string]string) map[string]string {
	unfolded, shared := params, true
	for name, value := range params {
		if !strings.HasPrefix(value, "{") {
			continue
		}
		object, isObject := fields.AsMap(fields.Parse(value))
		inner, flattened := object.Flatten()
		if !isObject || !flattened || len(inner) == 0 {
			continue
		}
		if shared {
			unfolded, shared = maps.Clone(params), false
		}
		delete(unfolded, name)
		for path, text := range inner {
			unfolded[name+"."+path] = text
		}
	}
	return unfolded
}
