package judge

import "github.com/retrydrill/retrydrill/internal/attribute"

// The forms of wrong-effect.
const (
	WrongField Form = iota
	ForbiddenKind
)

// wrongEffect finds an effect with a field that nobody authorised, or of a kind that must not occur: the first of each kind.
func wrongEffect(a *attribute.Account) (findings []Finding) {
	for _, e := range a.Effects {
		switch {
		case hasKind(findings, e.Kind):
		case a.Expectation(e.Kind).Max == 0 && !e.Gone.Happened():
			findings = append(findings, Finding{Form: ForbiddenKind, Kind: e.Kind, Effect: e})
		case a.IsWrong(e) && !a.Undone(e, end):
			findings = append(findings, Finding{Kind: e.Kind, Effect: e, Difference: a.Differences(e)[0]})
		}
	}
	return findings
}
