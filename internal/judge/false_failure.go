package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// The forms of false-failure.
const (
	SaidFailed Form = iota
	RefusedItsMaker
	RefusedRepeat
)

// falseFailure finds "failed" beside an effect that shows the operation to have happened, such as money that has moved.
// A last word of "rejected" is the same if the delivery that made the effect was told so. For a repeat it is a warning.
func falseFailure(a *attribute.Account) []Finding {
	for i, c := range a.Claims {
		if c.State != history.Failed || a.AboutChange(c) || isOutdated(a, i) {
			continue
		}
		if belying := belies(a, c); len(belying) > 0 {
			return one(Finding{Kind: belying[0].Kind, Effect: belying[0], Claim: c})
		}
	}
	last := a.LastClaim()
	if !a.Settled() || last.State != history.Rejected {
		return nil
	}
	for _, c := range keep(a.Claims, func(c history.Claim) bool { return c.State == history.Rejected && !a.AboutChange(c) }) {
		corrected := a.Latest(func(later history.Claim) bool { return c.At.Before(later.At) && later.State == history.Confirmed }).At.Happened()
		for _, e := range belies(a, c) {
			if a.RepliesToMaker(c, e) && !corrected {
				return one(Finding{Form: RefusedItsMaker, Kind: e.Kind, Effect: e, Claim: c})
			}
		}
	}
	if decisive, _ := a.Decisive(); len(decisive) > 0 {
		return one(Finding{Form: RefusedRepeat, Severity: result.Warning, Kind: decisive[0].Kind, Effect: decisive[0], Claim: last})
	}
	return nil
}

// belies returns the effects that make it untrue to say that the operation did not happen.
func belies(a *attribute.Account, c history.Claim) []*history.Effect {
	decisive, together := a.Decisive()
	belying := keep(decisive, func(e *history.Effect) bool { return a.Covers(c, e) && !mayStay(a, c, e) })
	if together && len(belying) < len(decisive) {
		return keep(belying, a.MovedMoney)
	}
	return belying
}

// mayStay reports whether an operation may fail and leave an effect behind, because another of its writes was refused for good.
// Money must be returned, and so must what the config gives a way to undo, unless that very way was refused.
func mayStay(a *attribute.Account, c history.Claim, e *history.Effect) bool {
	refusal, r := a.Refusal(c.At), a.RequestOf(e)
	if refusal == nil || r == nil {
		return refusal != nil
	}
	undoRefused := slices.ContainsFunc(a.WaysOf(refusal.Kind), func(way history.Undo) bool { return way.Kind == e.Kind })
	undoable := slices.ContainsFunc(a.Expect, func(undo history.Expectation) bool { return undo.Undoes == e.Kind })
	if (undoable || a.MovedMoney(e)) && !undoRefused {
		return false
	}
	// The target went on after it had said failed, or did what the refused money was to pay for.
	unpaid := a.Role(refusal.Kind) == history.Money && refusal.Answered.Before(r.Arrived) && refusal.Write < r.Write && a.AsInCleanRun(e)
	if (unpaid || !r.Arrived.Before(c.At)) && !a.H.Setting.Beside(refusal.Write, r.Write) {
		return false
	}
	// Writes that were under way at the claim count as made.
	until := a.NextDelivery(c.At)
	partLacking := a.Needs(refusal.Kind) && len(a.Standing(refusal.Kind, until)) < len(a.Parts(refusal.Kind))
	return partLacking || len(a.Missing(until)) > 0
}

// isOutdated reports whether a status, other than the last, may be about something else than the operation as it
// now stands: a changed delivery that failed, or an old failure that a queued redelivery has yet to replace.
func isOutdated(a *attribute.Account, i int) bool {
	c := a.Claims[i]
	if !c.IsStatus() || c.At == a.LastStatus().At {
		return false
	}
	for _, reply := range slices.Backward(a.Claims[:i]) {
		if !reply.IsStatus() {
			return a.AboutChange(reply) || slices.ContainsFunc(a.Claims, func(old history.Claim) bool {
				return old.State == history.Failed && old.At.Before(reply.At)
			})
		}
	}
	return false
}
