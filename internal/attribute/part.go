package check

import (
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// place is the position of a word in a field.
type place struct {
	field string
	at    int
}

// namingPlaces returns the places whose words tell one endpoint's effects apart. Each run holds the parameters of
// those effects in one clean run of the same parameter set. A place counts only if every run has the same words there,
// in any order, which a timestamp or a random id does not.
func namingPlaces(runs [][]map[string]string) []place {
	if len(runs[0]) < 2 {
		return nil
	}
	var places []place
	for _, field := range fieldNames(runs[0]) {
		words := make([][][]string, len(runs))
		longest := 0
		for i, run := range runs {
			for _, params := range run {
				split := wordsOf(params[field])
				words[i], longest = append(words[i], split), max(longest, len(split))
			}
		}
		// A place is kept only if it tells more effects apart than the field's earlier places do.
		names, told := make([]string, len(runs[0])), 1
		for at := 0; at < longest && told < len(names); at++ {
			column := wordsAt(words[0], at)
			if slices.ContainsFunc(words[1:], func(run [][]string) bool { return !sameInAnyOrder(column, wordsAt(run, at)) }) {
				continue
			}
			for i, word := range column {
				names[i] += " " + word
			}
			if distinct := len(sortedSet(names)); distinct > told {
				places, told = append(places, place{field, at}), distinct
			}
		}
	}
	return places
}

func fieldNames(all []map[string]string) []string {
	names := map[string]string{}
	for _, params := range all {
		maps.Copy(names, params)
	}
	return slices.Sorted(maps.Keys(names))
}

func wordsAt(values [][]string, at int) []string {
	column := make([]string, len(values))
	for i, words := range values {
		column[i] = wordAt(words, at)
	}
	return column
}

func wordAt(words []string, at int) string {
	if at < len(words) {
		return words[at]
	}
	return ""
}

func sameInAnyOrder(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// partName returns the words that masked parameters have at the naming places.
func partName(params map[string]string, places []place) []history.Word {
	var name []history.Word
	for _, p := range places {
		name = append(name, history.Word{Field: p.field, At: p.at, Text: wordAt(wordsOf(params[p.field]), p.at)})
	}
	return name
}

// namedParts returns the candidates whose whole name masked parameters have or, if there is none, all of them.
// Less than a whole name proves nothing: a counter of requests looks like the name of a part in a clean run,
// and runs ahead after a retry.
func namedParts(params map[string]string, candidates []int, nameOf func(int) []history.Word) []int {
	words := map[string][]string{}
	named := slices.DeleteFunc(slices.Clone(candidates), func(candidate int) bool {
		_, differing := compareName(params, nameOf(candidate), words)
		return len(differing) > 0
	})
	if len(named) == 0 {
		return candidates
	}
	return named
}

// closestParts returns the candidates that masked parameters are most likely to be the part of.
// A candidate is ruled out only by one that matches in all the same fields and more.
func closestParts(params map[string]string, candidates []int, nameOf func(int) []history.Word) []int {
	if len(candidates) < 2 {
		return candidates
	}
	words := map[string][]string{}
	matched := make([][]string, len(candidates))
	var distinct [][]string
	for i, candidate := range candidates {
		matched[i], _ = compareName(params, nameOf(candidate), words)
		if !slices.ContainsFunc(distinct, func(fields []string) bool { return slices.Equal(fields, matched[i]) }) {
			distinct = append(distinct, matched[i])
		}
	}
	var closest []int
	for i, candidate := range candidates {
		outdone := slices.ContainsFunc(distinct, func(other []string) bool {
			return len(other) > len(matched[i]) && containsAll(other, matched[i])
		})
		if !outdone {
			closest = append(closest, candidate)
		}
	}
	return closest
}

// compareName lists the fields that have all of a name's words, and those that do not.
// Words remembers the values that have been split.
func compareName(params map[string]string, name []history.Word, words map[string][]string) (matching, differing []string) {
	var fields []string
	for _, word := range name {
		if _, split := words[word.Field]; !split {
			words[word.Field] = wordsOf(params[word.Field])
		}
		if wordAt(words[word.Field], word.At) != word.Text {
			differing = append(differing, word.Field)
		}
		fields = append(fields, word.Field)
	}
	return slices.DeleteFunc(slices.Compact(fields), func(field string) bool { return slices.Contains(differing, field) }), differing
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(text string) bool { return !slices.Contains(all, text) })
}
