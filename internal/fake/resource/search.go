package resource

import (
	"regexp"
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
	for _, word := range searchWord.FindAllString(query, -1) {
		term := searchTerm.FindStringSubmatch(word)
		switch {
		case word == "AND":
		case searchOperator.MatchString(word):
			return nil, provider.Invalidf("retrydrill's search cannot do %s. It finds what has every word and term.", word)
		case term == nil:
			wanted := strings.ToLower(strings.ReplaceAll(word, `"`, ""))
			tests = append(tests, inFields(filter, func(held string) bool { return strings.Contains(strings.ToLower(held), wanted) }))
		default:
			termFilter, known := filter.Terms[term[1]]
			if !known {
				return nil, provider.Invalidf("retrydrill's search has no term %s. If it is text, put it in quotes. Its terms are: %s.", term[1], namesOf(filter.Terms))
			}
			keeps, refused := testOf(term[1], termFilter, strings.ReplaceAll(term[2], `"`, ""))
			if refused != nil {
				return nil, refused
			}
			tests = append(tests, keeps)
		}
	}
	return allOf(tests), nil
}
