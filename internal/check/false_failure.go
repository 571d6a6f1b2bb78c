package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// falseFailure finds "failed" though an earlier attempt committed, then or later, or an effect followed
// with no new delivery.
func falseFailure(a *account) []result.Finding {
	for i, c := range a.claims {
		if c.State != history.Failed || a.h.Changed(c) || a.echoes(i) {
			continue
		}
		last, refusal := a.lastAttempt(c.At), a.refusalOf(c)
		for _, e := range a.required() {
			r := a.h.Request(e.Request)
			earlier := r.Arrived.Before(c.At)
			// An operation whose step was refused for good has failed, whatever its earlier steps did,
			// unless the config says how those are taken back.
			stoppedByDecline := earlier && declined(last) && len(a.missing(c.At)) > 0 && r.Answered.Before(last.Arrived) &&
				!a.undoable(e, last)
			if !stoppedByDecline && !triedAnew(refusal, r) && (earlier || !a.deliveredBetween(c.At, r.Arrived)) {
				return one(explainFalseFailure(a, c, e, last))
			}
		}
	}
	return nil
}

// undoable reports whether the target has a way to take an effect back, other than the one that was just refused.
func (a *account) undoable(e *history.Effect, refused *history.Request) bool {
	return slices.ContainsFunc(a.h.Setting.Expect, func(undo history.Expectation) bool {
		return undo.Undoes == e.Kind && undo.Kind != refused.Kind
	})
}

// refusalOf returns the last attempt of the delivery that a claim replies to, if that attempt was refused for good.
func (a *account) refusalOf(c history.Claim) *history.Request {
	for _, r := range slices.Backward(a.attempts) {
		if !c.IsStatus() && r.Delivery == c.Delivery {
			if declined(r) && !r.Lost {
				return r
			}
			break
		}
	}
	return nil
}

// triedAnew reports whether an attempt is another delivery's fresh try after a refusal. That delivery may have
// been waiting on a lock, and may then send before the refused one has replied.
func triedAnew(refusal, r *history.Request) bool {
	return refusal != nil && r.Delivery != 0 && r.Delivery != refusal.Delivery && refusal.Answered.Before(r.Arrived)
}

// echoes reports whether a status, other than the last, may be about something else than the operation as it
// now stands: a changed delivery that failed, or an old failure that a queued redelivery has yet to replace.
func (a *account) echoes(i int) bool {
	c := a.claims[i]
	if !c.IsStatus() || c.At == a.h.LastStatus(a.N).At {
		return false
	}
	for _, reply := range slices.Backward(a.claims[:i]) {
		if !reply.IsStatus() {
			return a.h.Changed(reply) || slices.ContainsFunc(a.claims, func(old history.Claim) bool {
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
		f.Observed = fmt.Sprintf("%s. With no new delivery, %s.", said(c), "a"+a.tell(r)[1:])
		f.Cause, f.Inferred = "failed-while-retrying", "Failure was reported while a retry was still to come."
		f.Mend = "Say pending or unknown for as long as the target may try again."
	case last.Outcome == history.Conflicted:
		f.Cause, f.Inferred = "conflict-read-as-failure", "\"Still in flight\" was read as a refusal."
	case last.Outcome == history.Mismatched:
		f.Cause, f.Inferred = "params-changed", "The retry's parameters differed, and the destination's complaint was read as a refusal."
		f.Mend = "Build every attempt from the stored parameters, with nothing in them that changes, such as the time."
	case !unanswered(r) && len(a.missing(c.At)) > 0:
		f.Cause, f.Inferred = "step-abandoned", "The operation stopped part way, and was reported as if nothing had happened."
		f.Mend = "Finish the remaining steps, or take back those that are done before saying failed; until then say unknown."
	case !unanswered(r) && r.Answered.Before(c.At):
		f.Cause, f.Inferred = "success-overwritten", "The write was answered with a success, which a later error or refusal then replaced."
		f.Mend = "Once an operation has its receipt, let nothing that fails afterwards, such as another delivery, mark it as failed."
	}
	return f
}
