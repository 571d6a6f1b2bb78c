package judge

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// stateRegressed finds a status that stated "confirmed" and after settling states otherwise, with no reason to.
// A record that is gone is a lost operation instead.
func stateRegressed(a *attribute.Account) []Finding {
	last := a.LastStatus()
	if !a.Settled() || !last.At.Happened() || last.Inferred || last.State == history.Confirmed || last.State == history.Absent {
		return nil
	}
	confirmed := a.Latest(func(c history.Claim) bool { return c.IsStatus() && !c.Inferred && c.State == history.Confirmed })
	// A repeat that was queued may show as pending until its job has run.
	queued := last.State == history.Pending && !a.WentIdle() && (a.Abandoned() || a.H.Marked(history.Doubt))
	if !confirmed.At.Happened() || queued || a.Revision || hadReasonToChange(a, confirmed.At) {
		return nil
	}
	return one(Finding{Claim: last, Earlier: confirmed})
}

// hadReasonToChange reports whether an undo, changed parameters or news of a failure came after a moment.
// An undo is no reason if the target only took a write that was done already for one that failed.
func hadReasonToChange(a *attribute.Account, since history.Moment) bool {
	undo := a.RefusedAsDone() == nil && slices.ContainsFunc(a.All(), func(e *history.Effect) bool {
		return a.Undone(e, end) || (len(a.WaysOf(e.Kind)) > 0 && since.Before(e.At))
	})
	change := slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool { return d.Changed && since.Before(d.Ended) })
	// An event without an effect tells of a write that failed.
	failure := slices.ContainsFunc(a.H.Webhooks, func(w history.Webhook) bool {
		return since.Before(w.Ended) && (w.Effect == 0 || strings.Contains(strings.ToLower(w.Type), "fail"))
	})
	return undo || change || failure
}
