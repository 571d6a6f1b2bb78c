package attribute

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// align moves the elements of a list to the positions that they have in a clean effect, and any further ones to the end.
// So a list in another order is one difference, and not one for each field. Moved is set if the known elements changed
// their order. Found is unset if the list lacks one of them.
func (t *trial) align(list string, clean *history.CleanEffect, got history.Content) (aligned history.Content, moved, found bool) {
	wanted, sent := elementsOf(list, clean.Params), elementsOf(list, got.Params)
	wantedAt, sentAt := slices.Sorted(maps.Keys(wanted)), slices.Sorted(maps.Keys(sent))
	if len(wanted) == 0 || len(sent) < max(2, len(wanted)) {
		return got, false, false
	}
	// Elements that are equal in all fields are paired first. Failing that, it is enough that they are in what follows the operation.
	for _, exactly := range []bool{true, false} {
		holders, paired := pair(wantedAt, sentAt, func(from, to int) bool {
			return !slices.ContainsFunc(wanted[from], func(rest string) bool {
				d, differs := t.differField(clean, list+strconv.Itoa(from)+rest, got, list+strconv.Itoa(to)+rest)
				return differs && (d.Follows || exactly)
			})
		})
		if !paired {
			continue
		}
		last, further := -1, wantedAt[len(wantedAt)-1]
		for _, at := range sentAt {
			if from, known := holders[at]; known {
				moved, last = moved || from < last, from
			} else {
				further++
				holders[at] = further
			}
		}
		return history.Content{Params: renumbered(list, got.Params, holders), Literal: renumbered(list, got.Literal, holders)}, moved, true
	}
	return got, false, false
}

// elementOf splits the name of a field in a list into its element's position and the rest: 0 and ".price" for lines.0.price.
func elementOf(list, name string) (at int, rest string, inList bool) {
	rest, inList = strings.CutPrefix(name, list)
	position, _, _ := strings.Cut(rest, ".")
	at, err := strconv.Atoi(position)
	return at, rest[len(position):], inList && err == nil
}

// elementsOf returns the rests of the names in each element of a list, by its position.
func elementsOf(list string, params map[string]string) map[int][]string {
	elements := map[int][]string{}
	for name := range params {
		if at, rest, inList := elementOf(list, name); inList {
			elements[at] = append(elements[at], rest)
		}
	}
	return elements
}

func renumbered(list string, params map[string]string, positions map[int]int) map[string]string {
	moved := make(map[string]string, len(params))
	for name, value := range params {
		if at, rest, inList := elementOf(list, name); inList {
			name = list + strconv.Itoa(positions[at]) + rest
		}
		moved[name] = value
	}
	return moved
}

// pair gives each key a value of its own that fits it, the first free one where it can. It returns the key of each value that was given.
func pair(keys, values []int, fits func(key, value int) bool) (holders map[int]int, paired bool) {
	holders = map[int]int{}
	var give func(key int, tried map[int]bool) bool
	give = func(key int, tried map[int]bool) bool {
		for _, value := range values {
			if _, held := holders[value]; !held && fits(key, value) {
				holders[value] = key
				return true
			}
		}
		for _, value := range values {
			if holder, held := holders[value]; held && !tried[value] && fits(key, value) {
				if tried[value] = true; give(holder, tried) {
					holders[value] = key
					return true
				}
			}
		}
		return false
	}
	return holders, !slices.ContainsFunc(keys, func(key int) bool { return !give(key, map[int]bool{}) })
}
