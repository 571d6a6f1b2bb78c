package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// end is the Moment that every event is before.
var end history.Moment

// account is one operation's share of a history. Under on_change: revise, its revision has an account of its own.
type account struct {
	// Operation has the revision's parameters in Params, in a revision's account.
	history.Operation
	h *history.History
	// revision is set on a revision's account. Sibling links that and the original's.
	revision bool
	sibling  *account
	// others holds the accounts of the other operations.
	others []*account

	values []generated
	// set is nil if there was no clean run with these parameters.
	set    *history.CleanSet
	expect []history.Expectation

	deliveries []history.Delivery
	attempts   []*history.Request
	effects    []*history.Effect
	claims     []history.Claim
	// free holds the effects that do not count.
	free []*history.Effect
	// guessed holds the numbers of the effects whose parameters fit another operation just as well.
	guessed map[int]bool
	// mayBeFaulted is set when a fault hit an attempt that nothing tells to be this operation's or another's.
	mayBeFaulted bool
	// undoneAt holds when each effect that was taken back whole was so, by its number.
	undoneAt map[int]history.Moment
	// cleanUntil is the trial's first disturbance.
	cleanUntil history.Moment
	// comparisons remembers how each effect compares with the clean run, by its number.
	comparisons map[int]*comparison
}

func newAccount(h *history.History, op history.Operation) *account {
	a := &account{
		Operation: op, h: h, values: generatedFor(op, op.Params), set: setOf(h, op.Params), expect: h.Setting.Expect,
		guessed: map[int]bool{}, comparisons: map[int]*comparison{}, cleanUntil: firstDisturbance(h),
	}
	if a.set != nil && a.set.Expect != nil {
		a.expect = a.set.Expect
	}
	for _, d := range h.Deliveries {
		if d.Operation == op.N {
			a.deliveries = append(a.deliveries, d)
		}
	}
	for _, c := range h.Claims {
		if c.Operation == op.N {
			a.claims = append(a.claims, c)
		}
	}
	return a
}

func setOf(h *history.History, params history.Params) *history.CleanSet {
	for i := range h.Setting.Sets {
		if set := &h.Setting.Sets[i]; set.Params == params {
			return set
		}
	}
	return nil
}

// settled reports whether the target has had every chance to finish. It need not finish what has been revised.
func (a *account) settled() bool {
	return a.h.FirstMark(history.Settled).Happened() && (a.sibling == nil || a.revision)
}

func (a *account) expectation(kind string) history.Expectation { return expectationOf(a.expect, kind) }

// made returns the effects of a kind that were committed before a moment.
func (a *account) made(kind string, before history.Moment) []*history.Effect {
	var made []*history.Effect
	for _, e := range a.effects {
		if e.Kind == kind && e.At.Before(before) {
			made = append(made, e)
		}
	}
	return made
}

// standing is made without the effects that had been undone by then.
func (a *account) standing(kind string, before history.Moment) []*history.Effect {
	return slices.DeleteFunc(a.made(kind, before), func(e *history.Effect) bool { return a.undone(e, before) })
}

// undone reports whether an effect had been taken back whole before a moment.
func (a *account) undone(e *history.Effect, before history.Moment) bool {
	return a.undoneAt[e.N].Before(before)
}

// missing returns the expectations that were not met before a moment.
func (a *account) missing(before history.Moment) []history.Expectation {
	if a.revisedInPlace(before) {
		return nil
	}
	var missing []history.Expectation
	for _, expected := range a.expect {
		if expected.Min > 0 && a.done(expected, before) < expected.Min {
			missing = append(missing, expected)
		}
	}
	return missing
}

// required returns the effects that success and failure are about, net of those undone.
func (a *account) required() []*history.Effect {
	var required []*history.Effect
	for _, expected := range a.expect {
		if expected.Min > 0 && !a.onlyPrepares(expected.Kind) {
			required = append(required, a.standing(expected.Kind, end)...)
		}
	}
	return required
}

// aboutChange reports whether a claim replies to changed parameters that should have been rejected.
func (a *account) aboutChange(c history.Claim) bool { return !a.revision && a.h.Changed(c) }

// latest returns the last claim about the operation as it was authorised that matches, or the zero Claim.
func (a *account) latest(match func(history.Claim) bool) history.Claim {
	for _, c := range slices.Backward(a.claims) {
		if !a.aboutChange(c) && match(c) {
			return c
		}
	}
	return history.Claim{}
}

func (a *account) lastClaim() history.Claim {
	return a.latest(func(history.Claim) bool { return true })
}
func (a *account) lastStatus() history.Claim { return a.latest(history.Claim.IsStatus) }

func (a *account) lastReply() history.Claim {
	return a.latest(func(c history.Claim) bool { return !c.IsStatus() })
}

// deliveredBetween reports whether a delivery of the operation began between two moments.
func (a *account) deliveredBetween(after, before history.Moment) bool {
	return a.nextDelivery(after).Before(before)
}

// nextDelivery returns when the first delivery after a moment began, or end.
func (a *account) nextDelivery(after history.Moment) history.Moment {
	for _, d := range a.deliveries {
		if after.Seq < d.Began.Seq {
			return d.Began
		}
	}
	return end
}

// markBetween reports whether the harness made a kind of mark between two moments.
func (a *account) markBetween(kind history.MarkKind, after, before history.Moment) bool {
	return slices.ContainsFunc(a.h.Marks, func(m history.Mark) bool {
		return m.Kind == kind && after.Seq < m.At.Seq && m.At.Before(before)
	})
}

// marked reports whether the harness made any of some kinds of mark.
func (a *account) marked(kinds ...history.MarkKind) bool {
	return slices.ContainsFunc(a.h.Marks, func(m history.Mark) bool { return slices.Contains(kinds, m.Kind) })
}
