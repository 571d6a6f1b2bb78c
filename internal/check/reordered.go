package check

import (
	"regexp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// unorderedField matches a bare value in a list, such as a tag or a recipient, and the fields of a file in one.
var unorderedField = regexp.MustCompile(`^(.+\.)(\d+)(\.filename|\.content)?$`)

// element is a field of a member of a list whose order means nothing. Its three parts, joined, are its name.
type element struct{ list, position, field string }

func elementOf(name string) (e element, isElement bool) {
	parts := unorderedField.FindStringSubmatch(name)
	if parts == nil {
		return element{}, false
	}
	return element{parts[1], parts[2], parts[3]}, true
}

// reordered reports whether a list has an element of its own for each one of a clean effect's, at any position.
// A sender may take them from a set or from a query without an order, or add its own to what it has read.
func reordered(list string, follows []history.Field, params map[string]string) bool {
	wanted := map[string][]history.Field{}
	for _, f := range follows {
		if e, _ := elementOf(f.Name); e.list == list {
			f.Name = e.field
			wanted[e.position] = append(wanted[e.position], f)
		}
	}
	var sent []string
	for name := range params {
		if e, _ := elementOf(name); e.list == list {
			sent = append(sent, e.position)
		}
	}
	sent = sortedSet(sent)
	fitting := map[string][]string{}
	for position, fields := range wanted {
		fitting[position] = slices.DeleteFunc(slices.Clone(sent), func(at string) bool {
			return slices.ContainsFunc(fields, func(f history.Field) bool { return !meets(f, params[list+at+f.Name]) })
		})
	}
	return canPair(fitting)
}

// canPair reports whether every key can be given one of its values, with no value given twice.
func canPair(fitting map[string][]string) bool {
	holders := map[string]string{}
	var give func(key string, tried map[string]bool) bool
	give = func(key string, tried map[string]bool) bool {
		for _, value := range fitting[key] {
			if tried[value] {
				continue
			}
			tried[value] = true
			if holder, held := holders[value]; !held || give(holder, tried) {
				holders[value] = key
				return true
			}
		}
		return false
	}
	for key := range fitting {
		if !give(key, map[string]bool{}) {
			return false
		}
	}
	return true
}

// withoutReordered drops the differences in lists that only have another order.
func withoutReordered(differences []difference, follows []history.Field, params map[string]string) []difference {
	lists := map[string]bool{}
	for _, d := range differences {
		e, isElement := elementOf(d.want.Name)
		if _, known := lists[e.list]; isElement && !known {
			lists[e.list] = reordered(e.list, follows, params)
		}
	}
	return slices.DeleteFunc(differences, func(d difference) bool {
		e, _ := elementOf(d.want.Name)
		return lists[e.list]
	})
}
