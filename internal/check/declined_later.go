package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// declinedLater returns the last attempt that was answered with a success before a moment and yet declined, or nil.
// A claim that follows such an answer may rest on it.
func (a *account) declinedLater(before history.Moment) *history.Request {
	for _, r := range slices.Backward(a.attempts) {
		if r.DeclinedLater && r.Answered.Before(before) {
			return r
		}
	}
	return nil
}

// failureIgnored finds a last status of "confirmed" though the target acknowledged the news that its write had failed.
// A target may mean no more by that than "accepted", so it is only a warning unless a promise is stated.
func failureIgnored(a *account) []result.Finding {
	status := a.lastStatus()
	r := a.declinedLater(status.At)
	if r == nil || !a.settled() || status.State != history.Confirmed || len(a.missing(end)) == 0 {
		return nil
	}
	if !slices.ContainsFunc(a.h.Webhooks, func(w history.Webhook) bool {
		return w.Effect == 0 && w.Status/100 == 2 && r.Arrived.Before(w.Sent) && w.Ended.Before(status.At)
	}) {
		return nil
	}
	missing := a.missing(end)[0]
	f := result.Finding{
		Message:  fmt.Sprintf("confirmed, with %d of %s", a.done(missing, end), count(missing.Min, missing.Kind)),
		Observed: fmt.Sprintf("%s. A webhook told of that, and was acknowledged. After settling: %s.", a.tell(r), said(status)),
		Requests: numbers(r), Cause: "failure-event-ignored",
		Inferred: "Being accepted is taken for being delivered, and nothing moves the operation on from there.",
		Mend:     "When a webhook says that the write failed, mark its operation as failed, also after its success.",
	}
	if a.h.Setting.Promise == "" {
		f.Severity = result.Warning
	}
	return one(f)
}
