package check

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// withoutReordered drops the differences in lists that only have another order.
// A sender may take the elements from a set or from a query without an order, or add its own to those that it has read.
func withoutReordered(differences []difference, follows []history.Field, params map[string]string) []difference {
	known := map[string]bool{}
	isReordered := func(list string) bool {
		if _, asked := known[list]; !asked {
			known[list] = hasEveryElement(list, follows, params)
		}
		return known[list]
	}
	return slices.DeleteFunc(differences, func(d difference) bool { return slices.ContainsFunc(listsAround(d.want.Name), isReordered) })
}

// listsAround names the lists that a field is in, each with a final dot: "lines." for lines.0.price.
func listsAround(name string) (lists []string) {
	path := strings.Split(name, ".")
	for i := 1; i < len(path); i++ {
		if path[i] != "" && strings.Trim(path[i], "0123456789") == "" {
			lists = append(lists, strings.Join(path[:i], ".")+".")
		}
	}
	return lists
}

// elementOf splits the name of a field in a list into that of its element and the rest: lines.0 and .price.
func elementOf(list, name string) (element, rest string, inList bool) {
	rest, inList = strings.CutPrefix(name, list)
	position, _, _ := strings.Cut(rest, ".")
	return list + position, rest[len(position):], inList
}

// hasEveryElement reports whether a list has an element of its own for each one of a clean effect's, at any position.
func hasEveryElement(list string, follows []history.Field, params map[string]string) bool {
	wanted := map[string][]history.Field{}
	for _, f := range follows {
		if element, rest, inList := elementOf(list, f.Name); inList {
			f.Name = rest
			wanted[element] = append(wanted[element], f)
		}
	}
	var sent []string
	for name := range params {
		if element, _, inList := elementOf(list, name); inList {
			sent = append(sent, element)
		}
	}
	sent = sortedSet(sent)
	fitting := map[string][]string{}
	for element, fields := range wanted {
		fitting[element] = slices.DeleteFunc(slices.Clone(sent), func(other string) bool {
			return slices.ContainsFunc(fields, func(f history.Field) bool { return !meets(f, params[other+f.Name]) })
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
