package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// explainMissingRow tells of a false success whose missing effect is one of the target's own.
func explainMissingRow(a *account, c history.Claim, missing history.Expectation, at history.Moment) result.Finding {
	last := a.h.LastReading(a.N, missing.Kind)
	f := result.Finding{
		Message:  fmt.Sprintf("confirmed, with %d of %s", a.done(missing, at), count(missing.Min, missing.Kind)),
		Observed: fmt.Sprintf("%s. After settling, a reading showed %s.", said(c), tellRows(last)),
		Cause:    "confirmed-without-row", Inferred: "A record of the operation, such as its key, was taken as proof that its row was written.",
		Mend: "Commit the row together with the record that the operation is done. Until then say pending or unknown, or answer 409.",
	}
	if at != end {
		next, _ := a.readingAfter(missing.Kind, at)
		f.Observed = fmt.Sprintf("%s. The next reading showed %s.", said(c), tellRows(next))
	}
	switch {
	case a.showsOnlyOriginal(missing.Kind, last):
		f.Observed += " No row has the revision's amount or text."
		f.Cause, f.Inferred = "revision-dropped", "The record or the key goes by the id alone, so the revision was taken for a repeat."
		f.Mend = "Give each revision its own record and key. If a change should be refused, say target.on_change: reject."
	case a.followsWebhook(missing, at):
		f.Cause, f.Inferred = "webhook-dropped", "A webhook was acknowledged, or marked as seen, though its work was not done."
		f.Mend = "Mark an event as seen only together with its result, and answer 5xx while it cannot be handled, so that it comes again."
	case at != end && last.Count >= missing.Min:
		f.Cause, f.Inferred = "confirmed-in-flight", "The operation was called done before its row was committed."
	case slices.ContainsFunc(a.h.ReadingsOf(a.N, missing.Kind), func(r history.Reading) bool { return r.Count >= missing.Min }):
		f.Cause, f.Inferred = "confirmed-then-undone", "The row was deleted or taken back, and the operation's state was not."
		f.Mend = "Take back only a row that is surely extra; if the operation's own is taken back, stop calling it confirmed."
	}
	return f
}

// failedBesideRows finds "failed" of an operation that happened, where only rows show that.
// A last word of "rejected" beside them is a warning.
func failedBesideRows(a *account) []result.Finding {
	rows, has := a.requiredRows()
	if !has || !a.onlyRows() || len(a.missing(end)) > 0 || a.sibling != nil || a.refusal(end) != nil {
		return nil
	}
	for i, c := range a.claims {
		if c.State == history.Failed && !a.aboutChange(c) && !a.isOutdated(i) && a.rowsBelie(c) {
			return one(result.Finding{
				Message:  fmt.Sprintf("failed, but the %s %s exists", rows.Kind, rows.Rows[0].ID),
				Observed: fmt.Sprintf("%s. With no new delivery, a reading showed %s.", said(c), tellRows(rows)),
				Cause:    "error-read-as-failure", Inferred: "An error at or after the commit, or a repeat's conflict, was read as \"nothing happened\".",
				Mend: "Say failed only if the operation is sure to have left nothing; otherwise look its record up, or say unknown.",
			})
		}
	}
	if c := a.lastClaim(); a.settled() && c.State == history.Rejected {
		return one(result.Finding{
			Message: fmt.Sprintf("rejected, but the %s %s exists", rows.Kind, rows.Rows[0].ID), Severity: result.Warning,
			Observed: fmt.Sprintf("The last reading showed %s. The last word: %s.", tellRows(rows), said(c)), Cause: "rejected-beside-effect",
			Inferred: "A repeat is refused, or its key is still marked as in flight. A caller may take that for \"nothing happened\", and start anew.",
			Mend:     "Answer a repeat with the stored reply, and store that in the row's own transaction.",
		})
	}
	return nil
}

// rowsBelie reports whether every required row was there before a claim's action began, or came without another delivery.
// A delivery that ran beside it may have been a fresh try.
func (a *account) rowsBelie(c history.Claim) bool {
	began := c.At
	if !c.IsStatus() {
		began = a.h.Delivery(c.Delivery).Began
	}
	return !slices.ContainsFunc(a.ownExpectations(), func(expected history.Expectation) bool {
		return expected.Min > 0 && !slices.ContainsFunc(a.h.ReadingsOf(a.N, expected.Kind), func(r history.Reading) bool {
			rival := slices.ContainsFunc(a.deliveries, func(d history.Delivery) bool {
				return d.N != c.Delivery && d.Began.Before(r.Ended) && began.Before(d.Ended)
			})
			return r.Count >= expected.Min && (r.Ended.Before(began) || !rival)
		})
	})
}

// forgottenRows finds rows of an operation that the target never accepted and has no record of, where only rows show that it happened.
func forgottenRows(a *account) []result.Finding {
	rows, has := a.requiredRows()
	if !has || !a.onlyRows() || !a.settled() || a.lastStatus().State != history.Absent || len(lostOperation(a)) > 0 {
		return nil
	}
	return one(result.Finding{
		Message:  fmt.Sprintf("the %s %s exists, but the target has no record of the operation", rows.Kind, rows.Rows[0].ID),
		Observed: fmt.Sprintf("The last reading showed %s. After settling, the status is absent.", tellRows(rows)),
		Cause:    "record-missing", Inferred: "The record is written after the row, or is deleted on an error.", Mend: mendRow,
	})
}
