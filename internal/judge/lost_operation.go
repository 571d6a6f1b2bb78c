package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// lostOperation finds an operation that the target has forgotten, though it has an effect or was accepted or confirmed.
// An accepted one that lacks its effect while the target says that no work is left is lost too: nothing will finish it.
func lostOperation(a *account) []result.Finding {
	status, last := a.lastStatus(), a.lastAttempt(end)
	f := result.Finding{
		Message: "the operation was accepted, and then lost", Requests: numbers(last),
		Cause: "acknowledged-then-lost", Inferred: "The job left the queue, or lived only in memory, before its work was done.",
		Mend: "Store the operation before acknowledging it, and take a job off the queue only with its result.",
	}
	accepted := slices.IndexFunc(a.claims, func(c history.Claim) bool {
		return !a.aboutChange(c) && (c.State == history.Confirmed || c.State == history.Pending)
	})
	// Without a status, a job that gave up after an answer looks the same as one that is lost.
	mayHaveGivenUp := !status.At.Happened() && last != nil && !a.stopped(last)
	switch {
	case !a.settled():
		return nil
	case status.State == history.Absent && len(a.required()) > 0:
		effect := a.required()[0]
		f.Message = fmt.Sprintf("the %s %s exists, but the target has no record of the operation", effect.Kind, effect.ID)
		f.Observed = fmt.Sprintf("%s. After settling, the status is absent.", a.tell(a.h.Request(effect.Request)))
		f.Cause, f.Inferred = "record-missing", "The record is written only after success, or is deleted on an error."
		f.Mend = "Store the operation before the first send, and never delete it."
	case status.State == history.Absent && accepted >= 0:
		f.Observed = said(a.claims[accepted]) + ". After settling, the status is absent."
	case a.abandoned() && a.wentIdle() && len(a.missing(end)) > 0 && !mayHaveGivenUp:
		f.Observed = fmt.Sprintf("%s. After settling it is still pending, its %s is missing, and the idle action says that no work is left.",
			said(a.lastReply()), a.missing(end)[0].Kind)
		if a.followsWebhook(a.missing(end)[0], end) {
			f.Cause, f.Inferred = "webhook-dropped", "A webhook was acknowledged, or marked as seen, though its work was not done."
			f.Mend = "Answer 5xx to an event that cannot be handled yet, so that it comes again, or store it for later."
		}
	default:
		return nil
	}
	return one(f)
}
