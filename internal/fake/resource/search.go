package resource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
)

var (
	searchWord = regexp.MustCompile(`(?:"[^"]*"|[^\s"])+`)
	searchTerm = regexp.MustCompile(`^(-?[\w-]+):(.+)$`)
	// searchOperator matches what would widen a search or negate a part of it.
	searchOperator = regexp.MustCompile(`^(OR|NOT)$|^[-(]`)
)

// search reads words, "quoted phrases" and terms such as label:bug, all of which an object must have.
func search(name string, filter contract.Filter, query string) (test, *provider.Refusal) {
	if strings.Count(query, `"`)%2 == 1 {
		return nil, provider.Invalidf("A quote in %s is not closed.", name)
	}
	var tests []test
	var phrases, within []string
	for _, word := range searchWord.FindAllString(query, -1) {
		term := searchTerm.FindStringSubmatch(word)
		switch {
		case word == "AND":
		case searchOperator.MatchString(word):
			return nil, provider.Invalidf("retrydrill's search cannot do %s. It finds what has every word and term.", word)
		case term == nil:
			phrases = append(phrases, strings.ToLower(strings.ReplaceAll(word, `"`, "")))
		case filter.Terms[term[1]].Is == contract.Within:
			known := filter.Terms[term[1]].Fields
			for field := range strings.SplitSeq(term[2], ",") {
				if !slices.Contains(known, field) {
					return nil, provider.Invalidf("retrydrill's search cannot look in %s. It looks in: %s.", field, strings.Join(known, ", "))
				}
				within = append(within, field)
			}
		default:
			termFilter, known := filter.Terms[term[1]]
			if !known {
				return nil, provider.Invalidf("retrydrill's search has no term %s. If it is text, put it in quotes. Its terms are: %s.", term[1], namesOf(filter.Terms))
			}
			termFilter.AnyCase = termFilter.AnyCase || filter.AnyCase
			keeps, refused := testOf(term[1], termFilter, strings.ReplaceAll(term[2], `"`, ""))
			if refused != nil {
				return nil, refused
			}
			tests = append(tests, keeps)
		}
	}
	if within != nil {
		filter.Fields = within
	}
	for _, phrase := range phrases {
		tests = append(tests, inFields(filter, func(held string) bool { return strings.Contains(strings.ToLower(held), phrase) }))
	}
	return allOf(tests), nil
}
