package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Spelling returns the one among some kinds that differs from a kind only in letter case, or else the kind itself.
func Spelling(kind string, among []string) string {
	if i := slices.IndexFunc(among, func(other string) bool { return strings.EqualFold(other, kind) }); i >= 0 {
		return among[i]
	}
	return kind
}

// FactsOf returns what the contract states of a kind, in any letter case. The result shares no memory with the contract.
func (c *Contract) FactsOf(kind string) history.KindFacts {
	facts := c.facts[strings.ToLower(kind)]
	return history.KindFacts{
		Kind: kind, Role: facts.Role, Undoes: slices.Clone(facts.Undoes), Matters: slices.Clone(facts.Matters), Notes: slices.Clone(facts.Notes),
	}
}

// Mention is a kind of effect, and the line on which a contract names it.
type Mention struct {
	Kind string
	Line int
}

// merged adds what one more route states of a kind to what is known of it.
func merged(known, more history.KindFacts) (history.KindFacts, error) {
	if known.Role != "" && more.Role != "" && known.Role != more.Role {
		return known, fmt.Errorf("this route gives %s the role %s, but another gives it the role %s; "+
			"a kind has one role, so remove this one, or give this route's effect another name", known.Kind, more.Role, known.Role)
	}
	known.Role = cmp.Or(known.Role, more.Role)
	known.Matters, known.Notes = union(known.Matters, more.Matters), union(known.Notes, more.Notes)
	for _, field := range known.Matters {
		if slices.Contains(known.Notes, field) {
			return known, fmt.Errorf("the field %s of %s is under both matters and notes; remove it from one of them, "+
				"or use the config's matters or ignore to overrule a built-in destination", field, known.Kind)
		}
	}
	for _, undo := range more.Undoes {
		switch i := slices.IndexFunc(known.Undoes, func(u history.Undo) bool { return strings.EqualFold(u.Kind, undo.Kind) }); {
		case strings.EqualFold(undo.Kind, known.Kind):
			return known, fmt.Errorf("%s cannot undo itself; give the route that takes it back an effect with another name", known.Kind)
		case i < 0:
			known.Undoes = append(known.Undoes, undo)
		case known.Undoes[i].UndoAmounts == history.UndoAmounts{}:
			known.Undoes[i].UndoAmounts = undo.UndoAmounts
		case undo.UndoAmounts != history.UndoAmounts{} && undo.UndoAmounts != known.Undoes[i].UndoAmounts:
			return known, fmt.Errorf("%s undoes %s already, with other amounts; state them once, or give this route's effect another name", known.Kind, undo.Kind)
		}
	}
	return known, nil
}

func union(names, more []string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
