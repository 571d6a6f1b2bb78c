package fake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// Kinds lists the kinds of effect that the routes can make.
func (c *Contract) Kinds() []string {
	return c.kindsOf(func(r route) bool { return r.Write != nil })
}

func (c *Contract) kindsOf(counts func(route) bool) []string {
	var kinds []string
	for _, r := range c.routes {
		for _, kind := range append([]string{r.Kind}, r.OtherKinds...) {
			if kind != "" && counts(r) && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// kindFacts has an entry for each of Kinds, even where the contract states nothing.
func (c *Contract) kindFacts() []history.KindFacts {
	var all []history.KindFacts
	for _, kind := range c.Kinds() {
		facts := c.terms.FactsOf(kind)
		for i, undo := range facts.Undoes {
			facts.Undoes[i].Kind = contract.Spelling(undo.Kind, c.spellings)
		}
		all = append(all, facts)
	}
	return all
}

// Join returns the contracts as they are in one config, where each kind has a single spelling. It refuses a route
// that undoes a kind which no destination makes. Others are the kinds of the destinations that have no contract.
func Join(contracts []*Contract, others ...string) ([]*Contract, error) {
	var written []string
	for _, c := range contracts {
		written = append(written, c.Kinds()...)
	}
	made := oneSpellingEach(append(written, others...))
	var joined []*Contract
	for _, c := range contracts {
		for _, undone := range c.terms.Undone {
			if _, err := yamlfile.Choose(undone.Kind, "kind of effect", made...); err != nil {
				return nil, c.inFile(fmt.Errorf("line %d: undoes must name a kind that a destination of this config makes: %w", undone.Line, err))
			}
		}
		joined = append(joined, c.spelledAs(made))
	}
	return joined, nil
}

// oneSpellingEach keeps a kind's lower-case spelling, which is that of every built-in kind, or else its first.
func oneSpellingEach(written []string) []string {
	var kinds []string
	for _, kind := range written {
		if lowered := strings.ToLower(kind); slices.Contains(written, lowered) {
			kind = lowered
		}
		if !slices.Contains(kinds, contract.Spelling(kind, kinds)) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// spelledAs changes how the history names the contract's kinds. What the target sees of them, such as the types of events, stays.
func (c *Contract) spelledAs(kinds []string) *Contract {
	copied := *c
	copied.spellings, copied.routes = kinds, slices.Clone(c.routes)
	for i, r := range copied.routes {
		copied.routes[i].Kind = contract.Spelling(r.Kind, kinds)
	}
	return &copied
}
