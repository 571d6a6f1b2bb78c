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
	a.refusals = keep(a.Attempts, func(r *history.Request) bool { return (r.RefusedForGood() || r.Outcome == history.Invalid) && !r.Lost })
	for _, e := range all {
		expected, isExpected := a.Expect.Of(e.Kind)
		refusal := a.refusalBefore(e)
		tooMany := expected.Max > 0 && made[e.Kind] > expected.Max
		if isExpected && (refusal == nil || !a.answersRefusal(e, refusal, tooMany)) {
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
		// Two that name different effects, as the refunds of two payments do, are about different things.
		if !slices.ContainsFunc(differing, func(name string) bool {
			return content.Covering(facts.Matters, name) > 0 || a.trial.makers[params[name]] != nil
		}) {
			earlier = other.Effect
		}
	}
	return earlier, false
}

// refusalBefore returns the last definite refusal that the target had got when it sent an effect, and had not yet overcome.
func (a *Account) refusalBefore(e *history.Effect) *history.Request {
	own, refusals := a.RequestOf(e), a.refusals
	for _, r := range slices.Backward(refusals) {
		if own == nil || !r.Answered.Before(own.Arrived) || a.overcame(r, own.Arrived) {
			continue
		}
		// A replay of a refusal is the same refusal.
		return refusals[slices.IndexFunc(refusals, func(first *history.Request) bool { return first == r || (r.Key != "" && first.Key == r.Key) })]
	}
	return nil
}

// overcame reports whether a refused write had succeeded by a moment.
func (a *Account) overcame(refusal *history.Request, before history.Moment) bool {
	return slices.ContainsFunc(a.Attempts, func(later *history.Request) bool {
		return refusal.N < later.N && later.Arrived.Before(before) && later.SameWrite(refusal) && later.Succeeded()
	})
}

// answersRefusal reports whether an effect of an expected kind is about a refusal, and not the operation's own.
// Other words alone show that only where the kind has too many effects, or the refused write was more than a notice and was never made.
func (a *Account) answersRefusal(e *history.Effect, refusal *history.Request, tooMany bool) bool {
	role, own := a.Role(e.Kind), a.RequestOf(e)
	if role == history.Money || (refusal.Kind == e.Kind && role != history.Notice) || a.Expectation(e.Kind).Max == 0 || !a.Needs(refusal.Kind) {
		return false
	}
	differences := a.compare(e).differences
	anew := own.Delivery != 0 && own.Delivery != refusal.Delivery
	wordsTell := tooMany || (a.Role(refusal.Kind) != history.Notice && !a.overcame(refusal, End))
	return len(differences) > 0 && slices.ContainsFunc(differences[0], func(d Difference) bool {
		lacksValues := d.Follows && d.Bearing == Harmful && !content.IsNumber(d.Got) // another number may be a counter
		switch {
		case a.H.Setting.Beside(refusal.Write, own.Write): // it may have been on its way already
			return tooMany && !anew && lacksValues
		case anew || (refusal.Kind == e.Kind && !tooMany) || a.Expectation(refusal.Kind).Min == 0: // the target may have tried again, or gone on
			return lacksValues
		}
		return (d.Bearing >= Open && !d.AmongOthers) || (wordsTell && d.Way == Reworded)
	})
}

// AsInCleanRun reports whether an effect is sure to say what the clean run's does. A notice whose text changes by itself is not.
func (a *Account) AsInCleanRun(e *history.Effect) bool {
	endpoint := a.H.EndpointOf(e)
	notes := a.H.Setting.Contract(endpoint.Destination).FactsOf(e.Kind).Notes
	differences := a.compare(e).differences
	return len(differences) > 0 && !slices.ContainsFunc(differences[0], func(d Difference) bool { return d.Bearing != Noted }) &&
		(a.Role(e.Kind) != history.Notice || !slices.ContainsFunc(a.H.Setting.Unsteady, func(u history.Unsteady) bool {
			return u.Endpoint == endpoint && u.Value && content.Covering(notes, u.Name) == 0
		}))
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
