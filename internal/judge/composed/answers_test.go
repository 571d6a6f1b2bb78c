package composed

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// settings are what a user has written in the config and the contract.
type settings struct {
	expect          history.Expectations
	matters, ignore history.FieldLists
	facts           []history.KindFacts
}

// with returns the settings after a user has pasted the printed lines of an answer.
func (s settings) with(tb testing.TB, answer result.Answer) settings {
	var pasted struct {
		Expect  config.Expect      `yaml:"expect"`
		Matters history.FieldLists `yaml:"matters"`
		Ignore  history.FieldLists `yaml:"ignore"`
		Role    history.Role       `yaml:"role"`
	}
	decoder := yaml.NewDecoder(strings.NewReader(answer.Lines))
	decoder.KnownFields(true)
	if err := decoder.Decode(&pasted); err != nil {
		tb.Fatalf("the answer %q cannot be read: %v", answer.Lines, err)
	}
	for _, e := range pasted.Expect.Kinds {
		s.expect = append(slices.DeleteFunc(slices.Clone(s.expect), func(old history.Expectation) bool { return old.Kind == e.Kind }), e)
	}
	s.matters, s.ignore = merged(s.matters, pasted.Matters), merged(s.ignore, pasted.Ignore)
	if pasted.Role == "" {
		return s
	}
	kinds := []string{payment, mail, note, refund, alert}
	named := slices.IndexFunc(kinds, func(kind string) bool { return strings.Contains(answer.Lines, routeOf(kind)) })
	if named < 0 {
		tb.Fatalf("the answer %q names no route", answer.Lines)
	}
	facts := history.Contract{Kinds: s.facts}.FactsOf(kinds[named])
	facts.Role = pasted.Role
	s.facts = append(slices.DeleteFunc(slices.Clone(s.facts), func(old history.KindFacts) bool { return old.Kind == facts.Kind }), facts)
	return s
}

func merged(lists, more history.FieldLists) history.FieldLists {
	all := history.FieldLists{}
	maps.Copy(all, lists)
	for kind, fields := range more {
		all[kind] = slices.Concat(all[kind], fields)
	}
	return all
}
