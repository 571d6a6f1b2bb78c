package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Harm returns what the finding is about.
func (f Finding) Harm() history.Harm {
	harm := history.Harm{Rule: f.Rule, Effect: f.Kind}
	switch {
	case f.Effect != nil && f.Effect.Kind == f.Kind:
		harm.Route = f.Of.H.EndpointOf(f.Effect).Route
	case len(f.Attempts) > 0 && f.Attempts[0].Kind == f.Kind:
		harm.Route = f.Attempts[0].Route
	case f.Of.Set != nil: // the effect is missing
		if i := slices.IndexFunc(f.Of.Set.Effects, func(e history.CleanEffect) bool { return e.Kind == f.Kind }); i >= 0 {
			harm.Route = f.Of.Set.Effects[i].Route
		}
	}
	return harm
}

// Fails reports whether the finding fails its trial.
func (f Finding) Fails() bool { return f.Excuse == nil && f.weighs() }

// weighs reports whether it would without an excuse.
func (f Finding) weighs() bool { return f.violates() || f.Of.H.Setting.Strict }

// excused returns a trial's findings, each with the first excuse that covers it.
// A waiver that would cover several kinds of effect covers none: it was written for one, and must not hide the other.
func excused(findings []Finding, excuses []history.Excuse) []Finding {
	findings = slices.Clone(findings)
	for _, excuse := range excuses {
		var covered []*Finding
		var kinds []string
		for i := range findings {
			f := &findings[i]
			if f.Excuse != nil || !excuse.Covers(f.Harm()) {
				continue
			}
			if covered = append(covered, f); f.weighs() && f.Kind != "" {
				kinds = append(kinds, f.Kind)
			}
		}
		kinds = content.Set(kinds)
		for _, f := range covered {
			switch {
			case excuse.Known() && !f.weighs():
			case excuse.Known() || len(kinds) < 2:
				f.Excuse, f.TooWide = &excuse, nil
			default:
				f.TooWide = kinds
			}
		}
	}
	return findings
}

// waived reports whether a waiver covers what the harmful reading of a question would break.
func (q Question) waived(waivers []history.Excuse) bool {
	return slices.ContainsFunc(waivers, func(e history.Excuse) bool { return e.Covers(q.Harm()) })
}
