package judge

import "github.com/retrydrill/retrydrill/internal/attribute"

// The forms of wrong-effect.
const (
	WrongField Form = iota
	ForbiddenKind
)

// wrongEffect finds an effect with a field that nobody authorised, or of a kind that must not occur.
func wrongEffect(a *attribute.Account) []Finding {
	for _, e := range a.Effects {
		switch {
		case a.Expectation(e.Kind).Max == 0 && !e.Gone.Happened():
			return one(Finding{Form: ForbiddenKind, Kind: e.Kind, Effect: e})
		case a.IsWrong(e) && !a.Undone(e, end):
			return one(Finding{Kind: e.Kind, Effect: e, Difference: a.Differences(e)[0]})
		}
	}
	return nil
}
