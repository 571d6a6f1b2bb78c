package judge

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// The forms of duplicate-effect.
const (
	TooMany Form = iota
	ExtraUndone
	RepeatedOnFailure
)

// duplicateEffect finds more effects than the operation calls for. It is only a warning if the extra ones were undone.
func duplicateEffect(a *attribute.Account) (findings []Finding) {
	for _, expected := range a.Expect {
		f := Finding{Kind: expected.Kind}
		if f.Original, f.Effect = repeat(a, a.Standing(expected.Kind, end)); f.Effect == nil {
			f.Form, f.Severity = ExtraUndone, result.Warning
			f.Original, f.Effect = repeat(a, a.Made(expected.Kind, end))
		}
		if f.Effect != nil {
			findings = append(findings, f)
		}
	}
	if i := slices.IndexFunc(a.Unplanned, func(u attribute.Unplanned) bool { return u.Repeats && !u.Allowed }); i >= 0 && !a.MayRepeat() {
		u := a.Unplanned[i]
		findings = append(findings, Finding{Form: RepeatedOnFailure, Kind: u.Kind, Effect: u.Effect, Original: u.Follows})
	}
	return findings
}

// repeat returns the first extra effect, with the effect that it repeats.
// An effect that should not exist at all repeats nothing: it is a wrong effect.
func repeat(a *attribute.Account, effects []*history.Effect) (original, extra *history.Effect) {
	due, extras := a.Split(effects)
	if len(due) == 0 || len(extras) == 0 {
		return nil, nil
	}
	return cmp.Or(a.Original(extras[0], due), due[len(due)-1]), extras[0]
}
