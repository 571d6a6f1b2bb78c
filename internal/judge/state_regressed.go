package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// stateRegressed finds a status that stated "confirmed" and after settling states otherwise, with no reason to.
// A record that is gone is a lost operation instead.
func stateRegressed(a *account) []result.Finding {
	last := a.lastStatus()
	if !a.settled() || !last.At.Happened() || last.Inferred || last.State == history.Confirmed || last.State == history.Absent {
		return nil
	}
	confirmed := a.latest(func(c history.Claim) bool { return c.IsStatus() && !c.Inferred && c.State == history.Confirmed })
	// A repeat that was queued may show as pending until its job has run.
	queued := last.State == history.Pending && !a.wentIdle() && (a.abandoned() || a.marked(history.Doubt))
	if !confirmed.At.Happened() || queued || a.revision || a.hadReasonToChange(confirmed.At) {
		return nil
	}
	f := result.Finding{
		Message:  fmt.Sprintf("the status went from confirmed to %s", last.State),
		Observed: fmt.Sprintf("%s. Nothing was undone or revised. After settling: %s.", said(confirmed), said(last)),
		Requests: numbers(a.lastAttempt(end)),
		Cause:    "overwritten-by-repeat", Inferred: "A later delivery, or a slower worker, stored its own state over the final one.",
		Mend: "Let a state only move forward: update it with a condition, so that nothing replaces confirmed.",
	}
	if slices.ContainsFunc(a.h.Webhooks, func(w history.Webhook) bool { return confirmed.At.Before(w.Ended) }) {
		f.Cause, f.Inferred = "older-event-won", "An event's state was copied over a later one. Providers send events late, twice and out of order."
		if a.deliveredBetween(confirmed.At, end) {
			f.Inferred += " Or a later delivery stored its own state."
		}
	}
	return one(f)
}

// hadReasonToChange reports whether an undo, changed parameters or news of a failure came after a moment.
func (a *account) hadReasonToChange(since history.Moment) bool {
	undo := slices.ContainsFunc(a.effects, func(e *history.Effect) bool {
		return a.expectation(e.Kind).Undoes != "" && since.Before(e.At)
	})
	change := slices.ContainsFunc(a.deliveries, func(d history.Delivery) bool { return d.Changed && since.Before(d.Ended) })
	failure := slices.ContainsFunc(a.h.Webhooks, func(w history.Webhook) bool {
		return since.Before(w.Ended) && (w.Effect == 0 || strings.Contains(lower(w.Type), "fail"))
	})
	return undo || change || failure || len(a.undoneAt) > 0
}
