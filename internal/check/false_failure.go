package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// falseFailure finds "failed" though an earlier attempt committed, then or later, or an effect followed
// with no new delivery. A last word of "rejected" beside an effect is a warning.
func falseFailure(a *account) []result.Finding {
	for i, c := range a.claims {
		if c.State != history.Failed || a.aboutChange(c) || a.isOutdated(i) {
			continue
		}
		refusal := a.refusalOf(c)
		for _, e := range a.required() {
			r := a.h.Request(e.Request)
			belies := r.Arrived.Before(c.At) || (!a.deliveredBetween(c.At, r.Arrived) && !r.ByPayer())
			if belies && !a.stoppedByDecline(c, e) && !triedAnew(refusal, r) {
				return one(explainFalseFailure(a, c, e, a.lastAttempt(c.At)))
			}
		}
	}
	return rejectedBesideEffect(a)
}

// stoppedByDecline reports whether an operation may fail though it has an effect: another of its writes was refused
// for good, and the config gives no way to take this one back. Which of the two arrived first does not matter.
func (a *account) stoppedByDecline(c history.Claim, e *history.Effect) bool {
	refusal, r := a.refusal(c.At), a.h.Request(e.Request)
	if refusal == nil || a.undoable(e, refusal) {
		return false
	}
	if !r.Arrived.Before(c.At) && !beside(a.h.Setting.Writes, refusal.Write, r.Write) {
		return false // the target went on after it had said failed
	}
	// Writes that were under way at the claim count as made.
	until := a.nextDelivery(c.At)
	partLacking := a.expectation(refusal.Kind).Min > 0 && len(a.standing(refusal.Kind, until)) < len(a.parts(refusal.Kind))
	return partLacking || len(a.missing(until)) > 0
}

// rejectedBesideEffect finds an operation that happened, and whose caller was last told that it was refused.
func rejectedBesideEffect(a *account) []result.Finding {
	c, required := a.lastClaim(), a.required()
	if !a.settled() || c.State != history.Rejected || len(required) == 0 {
		return nil
	}
	e := required[0]
	return one(result.Finding{
		Message: fmt.Sprintf("rejected, but the %s %s exists", e.Kind, e.ID), Severity: result.Warning,
		Observed: fmt.Sprintf("%s. The last word: %s.", a.tell(a.h.Request(e.Request)), said(c)),
		Requests: []int{e.Request}, Cause: "rejected-beside-effect",
		Inferred: "A repeat is refused, or an error is passed on as a refusal. A caller may take that for \"nothing happened\", and start anew.",
		Mend:     "Answer a repeat with the operation's state, and say unknown while that is in doubt.",
	})
}

// undoable reports whether the target has a way to take an effect back, other than the one that was just refused.
func (a *account) undoable(e *history.Effect, refused *history.Request) bool {
	return slices.ContainsFunc(a.expect, func(undo history.Expectation) bool {
		return undo.Undoes == e.Kind && undo.Kind != refused.Kind
	})
}

// refusalOf returns the refusal that the delivery which a claim replies to got as its last answer at some write, or nil.
func (a *account) refusalOf(c history.Claim) *history.Request {
	var later []*history.Request
	for _, r := range slices.Backward(a.attempts) {
		if c.IsStatus() || r.Delivery != c.Delivery {
			continue
		}
		if declined(r) && !r.Lost && !slices.ContainsFunc(later, func(other *history.Request) bool { return sameWrite(r, other) }) {
			return r
		}
		later = append(later, r)
	}
	return nil
}

// triedAnew reports whether an attempt is another delivery's fresh try after a refusal. That delivery may have
// been waiting on a lock, and may then send before the refused one has replied.
func triedAnew(refusal, r *history.Request) bool {
	return refusal != nil && r.Delivery != 0 && r.Delivery != refusal.Delivery && refusal.Answered.Before(r.Arrived)
}

// isOutdated reports whether a status, other than the last, may be about something else than the operation as it
// now stands: a changed delivery that failed, or an old failure that a queued redelivery has yet to replace.
func (a *account) isOutdated(i int) bool {
	c := a.claims[i]
	if !c.IsStatus() || c.At == a.lastStatus().At {
		return false
	}
	for _, reply := range slices.Backward(a.claims[:i]) {
		if !reply.IsStatus() {
			return a.aboutChange(reply) || slices.ContainsFunc(a.claims, func(old history.Claim) bool {
				return old.State == history.Failed && old.At.Before(reply.At)
			})
		}
	}
	return false
}

func explainFalseFailure(a *account, c history.Claim, e *history.Effect, last *history.Request) result.Finding {
	r := a.h.Request(e.Request)
	f := result.Finding{
		Message:  fmt.Sprintf("failed, but the %s %s exists", e.Kind, e.ID),
		Observed: fmt.Sprintf("%s. %s.", a.tell(r), said(c)),
		Requests: numbers(r),
		Cause:    "timeout-read-as-failure", Inferred: "No answer, or a 5xx, was read as \"nothing happened\".",
		Mend: "Say failed only after a definite refusal of every attempt; otherwise say unknown, and reconcile.",
	}
	if last != nil && last != r && r.Arrived.Before(c.At) {
		f.Observed, f.Requests = fmt.Sprintf("%s. %s. %s.", a.tell(r), a.tell(last), said(c)), numbers(r, last)
	}
	switch {
	case c.At.Before(r.Arrived):
		f.Observed = fmt.Sprintf("%s. No new delivery came. %s.", said(c), a.tell(r))
		f.Cause, f.Inferred = "failed-while-retrying", "Failure was reported while a retry was still to come."
		f.Mend = "Say pending or unknown for as long as the target may try again."
	case last.Outcome == history.Conflicted:
		f.Cause, f.Inferred = "conflict-read-as-failure", "\"Still in flight\" was read as a refusal."
	case last.Outcome == history.Replayed && succeeded(last):
		f.Cause, f.Inferred = "replay-read-as-failure", "The answer to a repeat, such as \"already exists\", was read as a refusal. It says that the write is done."
		f.Mend = "Take that answer for a success, and look the effect up if its id is needed."
	case last.Outcome == history.Mismatched:
		f.Cause, f.Inferred = "params-changed", "The retry's parameters differed, and the destination's complaint was read as a refusal."
		f.Mend = "Build every attempt from the stored parameters, with nothing in them that changes, such as the time."
	case !inDoubt(r) && len(a.missing(c.At)) > 0:
		f.Cause, f.Inferred = "step-abandoned", "The operation stopped part way, and was reported as if nothing had happened."
		f.Mend = "Finish the remaining steps, or take back those that are done before saying failed; until then say unknown."
		f.Observed += a.partlyUndone(e.Kind)
	case !inDoubt(r) && r.Answered.Before(c.At):
		f.Cause, f.Inferred = "success-overwritten", "The write was answered with a success, which a later error or refusal then replaced."
		f.Mend = "Once an operation has its receipt, let nothing that fails afterwards, such as another delivery, mark it as failed."
	}
	return f
}
