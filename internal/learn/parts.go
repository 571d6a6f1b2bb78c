package learn

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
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
	for _, field := range content.FieldNames(runs[0]...) {
		if !slices.ContainsFunc(runs[0], func(params map[string]string) bool { return params[field] != runs[0][0][field] }) {
			continue
		}
		words := make([][][]string, len(runs))
		longest := 0
		for i, run := range runs {
			for _, params := range run {
				split := content.WordsOf(params[field])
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
			if distinct := len(content.Set(names)); distinct > told {
				places, told = append(places, place{field, at}), distinct
			}
		}
	}
	return places
}

func wordsAt(values [][]string, at int) []string {
	column := make([]string, len(values))
	for i, words := range values {
		column[i] = content.WordAt(words, at)
	}
	return column
}

// mostPlaces is how many naming places a name has in full. With more, it leaves out the fields that its effect lacks,
// or effects that each have a field of their own would each be named by the fields of all.
const mostPlaces = 20

// partName returns the words that masked parameters have at the naming places.
func partName(params map[string]string, places []place) []history.Word {
	if len(places) > mostPlaces {
		if own := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return params[p.field] == "" }); len(own) > 0 {
			places = own
		}
	}
	var name []history.Word
	for _, p := range places {
		name = append(name, history.Word{Field: p.field, At: p.at, Text: content.WordAt(content.WordsOf(params[p.field]), p.at)})
	}
	return name
}
