package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Unplanned is an effect that the clean run has nothing like.
type Unplanned struct {
	*history.Effect
	// Refusal is the definite refusal that it follows, if there is one. The effect is then on the failure path.
	Refusal *history.Request
	// Allowed is set if it needs no other reason: it takes an effect back, carries out a revision, or is optional.
	Allowed bool
	// Follows is an earlier effect on the same route for the same refusal and recipient. Repeats is set if it says the same.
	Follows *history.Effect
	Repeats bool
}

// setAsideUnplanned moves effects from Effects to Unplanned: those of a kind that is not expected, and those that
// follow a refusal and say something else than the clean run's, as "your card was declined" does beside a receipt.
func (a *Account) setAsideUnplanned() {
	all, made := a.Effects, map[string]int{}
	for _, e := range all {
		made[e.Kind]++
	}
	a.Effects = nil
	for _, e := range all {
		expected, isExpected := a.Expect.Of(e.Kind)
		refusal := a.refusalBefore(e)
		if isExpected && (refusal == nil || !a.answersRefusal(e, refusal, expected.Max > 0 && made[e.Kind] > expected.Max)) {
			a.Effects = append(a.Effects, e)
			continue
		}
		made[e.Kind]--
		u := Unplanned{Effect: e, Refusal: refusal, Allowed: a.editsOriginal(e) || a.Role(e.Kind) == history.Optional}
		if refusal != nil {
			u.Follows, u.Repeats = a.earlierAnswer(u)
		}
		a.Unplanned = append(a.Unplanned, u)
	}
}

// earlierAnswer returns an effect that has answered the same refusal in the same way, and whether the two are equal.
func (a *Account) earlierAnswer(u Unplanned) (earlier *history.Effect, equal bool) {
	endpoint, params := a.H.EndpointOf(u.Effect), a.H.ParamsOf(u.Effect)
	facts := a.H.Setting.Contract(endpoint.Destination).FactsOf(u.Kind)
	for _, other := range a.Unplanned {
		if other.Refusal != u.Refusal || other.Request == u.Request || a.H.EndpointOf(other.Effect) != endpoint {
			continue
		}
		theirs := a.H.ParamsOf(other.Effect)
		differing := keep(content.FieldNames(params, theirs), func(name string) bool {
			return params[name] != theirs[name] && content.Covering(facts.Notes, name) == 0
		})
		if len(differing) == 0 {
			return other.Effect, true
		}
		if !slices.ContainsFunc(differing, func(name string) bool { return content.Covering(facts.Matters, name) > 0 }) {
			earlier = other.Effect
		}
	}
	return earlier, false
}

// refusalBefore returns the last definite refusal that the target had got when it sent an effect, and had not yet overcome.
func (a *Account) refusalBefore(e *history.Effect) *history.Request {
	own := a.RequestOf(e)
	if own == nil {
		return nil
	}
	last := a.LastAttemptThat(func(r *history.Request) bool {
		definite := (r.RefusedForGood() || r.Outcome == history.Invalid) && !r.Lost && r.Answered.Before(own.Arrived)
		return definite && !slices.ContainsFunc(a.Attempts, func(later *history.Request) bool {
			return later.SameWrite(r) && r.N < later.N && later.N < own.N && later.Succeeded()
		})
	})
	if last == nil || last.Key == "" {
		return last
	}
	// A replay of a refusal is the same refusal.
	return a.Attempts[slices.IndexFunc(a.Attempts, func(r *history.Request) bool { return r == last || (r.Key == last.Key && r.RefusedForGood()) })]
}

// answersRefusal reports whether an effect of an expected kind is about a refusal, and not the operation's own.
// Other words alone show that only where the kind has too many effects.
func (a *Account) answersRefusal(e *history.Effect, refusal *history.Request, tooMany bool) bool {
	role, own := a.Role(e.Kind), a.RequestOf(e)
	if role == history.Money || (refusal.Kind == e.Kind && role != history.Notice) || a.Expectation(e.Kind).Max == 0 ||
		a.Expectation(refusal.Kind).Min == 0 || a.H.Setting.Beside(refusal.Write, own.Write) {
		return false
	}
	differences := a.compare(e).differences
	return len(differences) > 0 && slices.ContainsFunc(differences[0], func(d Difference) bool {
		return (d.Bearing >= Open && !d.AmongOthers) || (tooMany && d.Way == Reworded)
	})
}

// SharedWith returns the effect of another operation that equals one which this operation lacks, or nil.
// The second operation may then rightly have found nothing to do, as with a welcome mail or an update that is made already.
func (a *Account) SharedWith(kind string) *history.Effect {
	if a.Role(kind) == history.Money {
		return nil
	}
	hasOwn := a.Set != nil && slices.ContainsFunc(a.Set.Effects, isParticular)
	for _, part := range a.Parts(kind) {
		clean := &a.Set.Effects[part]
		if isParticular(*clean) || (!clean.Update && !hasOwn) {
			continue
		}
		for _, other := range a.Others {
			for _, e := range other.Standing(kind, End) {
				if a.H.EndpointOf(e) == clean.Endpoint && !slices.ContainsFunc(a.trial.differ(clean, a.contentOf(e)), func(d Difference) bool { return d.Follows }) {
					return e
				}
			}
		}
	}
	return nil
}

// isParticular reports whether a clean effect holds something that only its own operation has.
func isParticular(e history.CleanEffect) bool {
	return slices.ContainsFunc(e.Follows, func(f history.Field) bool {
		return f.HasNumbers() || slices.Contains(f.Carries, content.Op) || slices.Contains(f.Carries, content.Text)
	})
}
