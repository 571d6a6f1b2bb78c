package aim

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// NamedParts returns the candidates whose whole name masked parameters have or, if there is none, all of them.
// Less than a whole name proves nothing: a counter of requests looks like the name of a part in a clean run,
// and runs ahead after a retry.
func NamedParts(params map[string]string, candidates []int, nameOf func(int) []history.Word) []int {
	if named := WithName(params, candidates, nameOf); len(named) > 0 {
		return named
	}
	return candidates
}

// WithName returns the candidates whose whole name masked parameters have.
func WithName(params map[string]string, candidates []int, nameOf func(int) []history.Word) (named []int) {
	words := content.Memo[string, []string]{}
	differs := func(word history.Word) bool {
		return content.WordAt(words.Of(word.Field, func() []string { return content.WordsOf(params[word.Field]) }), word.At) != word.Text
	}
	for _, candidate := range candidates {
		if !slices.ContainsFunc(nameOf(candidate), differs) {
			named = append(named, candidate)
		}
	}
	return named
}

// HasName reports whether masked parameters have the whole name of a part.
func HasName(params map[string]string, name []history.Word) bool {
	_, differing := compareName(params, name, map[string][]string{})
	return len(differing) == 0
}

// closestParts returns the candidates that masked parameters are most likely to be the part of.
// A candidate is ruled out only by one that matches in all the same fields and more.
func closestParts(params map[string]string, candidates []int, nameOf func(int) []history.Word) []int {
	if len(candidates) < 2 {
		return candidates
	}
	if named := WithName(params, candidates, nameOf); len(named) > 0 {
		return named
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
			return len(other) > len(matched[i]) && content.HasAll(other, matched[i])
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
			words[word.Field] = content.WordsOf(params[word.Field])
		}
		if content.WordAt(words[word.Field], word.At) != word.Text {
			differing = append(differing, word.Field)
		}
		fields = append(fields, word.Field)
	}
	return slices.DeleteFunc(slices.Compact(fields), func(field string) bool { return slices.Contains(differing, field) }), differing
}
