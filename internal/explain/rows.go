package explain

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

const mendRow = "Write the row and the record that the operation is done in one transaction, under a unique (tenant, id)."

// extraRow tells of the reading that first showed a row too many.
func (a account) extraRow(message string, r history.Reading) result.Finding {
	w := a.windowOf(r)
	observed := fmt.Sprintf("After %s, a reading showed %s.", w, tellRows(r))
	readings := a.H.ReadingsOf(a.N, r.Kind)
	if i := slices.IndexFunc(readings, func(other history.Reading) bool { return other.Ended == r.Ended }); i > 0 {
		observed += fmt.Sprintf(" The one before had shown %s.", tellRows(readings[i-1]))
	}
	var why explanation
	why.cause, why.inferred, why.mend = a.explainExtraRow(r, w)
	return why.of(message, observed)
}

// missingRow tells of a false success whose missing effect is one of the target's own.
func (a account) missingRow(message string, f judge.Finding) result.Finding {
	missing, last := a.Expectation(f.Kind), a.H.LastReading(a.N, f.Kind)
	observed := fmt.Sprintf("%s. After settling, a reading showed %s.", said(f.Claim), tellRows(last))
	if next, found := a.ReadingAt(f.Kind, f.At); found && f.At != end {
		observed = fmt.Sprintf("%s. The next reading showed %s.", said(f.Claim), tellRows(next))
	}
	why := explanation{
		"confirmed-without-row", "A record of the operation, such as its key, was taken as proof that its row was written.",
		"Commit the row together with the record that the operation is done. Until then say pending or unknown, or answer 409.",
	}
	switch attempt := a.LastAttempt(f.Claim.At); {
	case a.ShowsOnlyOriginal(last):
		observed, why = observed+" No row has the revision's amount or text.", revisionDropped
	case a.FollowsWebhook(missing, f.At):
		why = webhookDropped
	case attempt != nil && !attempt.Succeeded() && last.Count < missing.Min:
		observed = a.tell(attempt) + ". " + observed
		why = explanation{"error-ignored", "The request to the service failed, and its error was passed over.",
			"Check the status of every response. Say confirmed only after a success."}
	case f.At != end && last.Count >= missing.Min:
		why.cause, why.inferred = "confirmed-in-flight", "The operation was called done before its row was committed."
	case len(a.Made(f.Kind, end)) >= missing.Min:
		why = explanation{"confirmed-then-undone", "The row was deleted or taken back, and the operation's state was not.",
			"Take back only a row that is surely extra; if the operation's own is taken back, stop calling it confirmed."}
	}
	return why.of(message, observed)
}

// window is what the target was at work on between a reading and the one before it.
type window struct {
	deliveries []history.Delivery
	webhooks   []history.Webhook
	recovered  bool
}

func (a account) windowOf(r history.Reading) window {
	w := window{deliveries: a.DeliveriesDuring(r), recovered: a.H.MarkedBetween(history.Recovered, r.Since, r.Ended)}
	for _, hook := range a.H.Webhooks {
		if r.Spans(hook.Sent, hook.Ended) {
			w.webhooks = append(w.webhooks, hook)
		}
	}
	return w
}

// String names the steps: "delivery 2 (worker b) and the webhook refund.created (worker a)".
func (w window) String() string {
	var steps []string
	for _, d := range w.deliveries {
		steps = append(steps, fmt.Sprintf("delivery %d (worker %s)", d.N, d.Worker))
	}
	for _, hook := range w.webhooks {
		steps = append(steps, fmt.Sprintf("the webhook %s (worker %s)", hook.Type, hook.Worker))
	}
	if w.recovered {
		steps = append(steps, "recover")
	}
	if len(steps) == 0 {
		return "work in the background"
	}
	return Listed(steps)
}

// explainExtraRow infers from the events around a reading why it has a row too many. The most telling sign wins.
func (a account) explainExtraRow(r history.Reading, w window) (cause, inferred, mend string) {
	switch advised := a.whyRow(r); {
	case slices.ContainsFunc(w.deliveries, func(d history.Delivery) bool { return d.Changed }) && a.Sibling == nil:
		return "changed-params-sent", "A delivery with the same id and other parameters was taken for a new operation.",
			"Store the parameters with the operation, and reject a delivery whose parameters differ. Keep them out of the key."
	case advised.cause != "":
		return advised.cause, advised.inferred, advised.mend
	case a.H.MarkedBetween(history.Killed, history.Moment{}, r.Ended) || a.H.MarkedBetween(history.Terminated, history.Moment{}, r.Ended):
		return "recorded-apart", "A worker died after it had written the row, and before it had recorded that the operation was done.", mendRow
	case a.webhookBesideDelivery(r):
		return "webhook-raced", "The webhook's handler and the delivery each saw no row, and each wrote one.",
			"Give the row a unique key that both derive, or look for it again after taking the lock."
	case a.OverlapBefore(r.Ended):
		return "check-then-act", "Two deliveries each saw the operation as not done, and each wrote the row.",
			"Claim the operation with an INSERT under a unique (tenant, id), not with a SELECT, and write the row in the same transaction."
	case faultless(a.H) && a.inOneGo(r, w):
		return "sent-twice", "Nothing had gone wrong: the target writes this row more than once by itself, or the action lists more than the operation's rows.",
			"Write it once, or list only the operation's rows." + a.ifIntended(r.Kind, r.Count)
	case len(w.webhooks) > 0 && len(w.deliveries) == 0:
		return "webhook-repeated", "A webhook's handler wrote a row that was there already. Providers send events again, at once and under new ids. " +
				"Or a success page wrote it too.",
			"Give the row a unique key made from the id of the object, not of the event."
	case len(w.deliveries) == 0:
		return "job-ran-twice", "The row had been written, and its job ran again: it was queued twice, or taken up again before it was marked as done.", mendRow
	}
	return "not-remembered", "The target did not remember that it had written the row: it keeps no record, keeps one for each worker, " +
		"or had not stored it with the row.", mendRow
}

// inOneGo reports whether the delivery alone made all that a reading shows.
func (a account) inOneGo(r history.Reading, w window) bool {
	return !w.recovered && !slices.ContainsFunc(a.H.Webhooks, func(hook history.Webhook) bool { return hook.Sent.Before(r.Ended) })
}

// webhookBesideDelivery reports whether, before a reading, a webhook came while a delivery was open.
func (a account) webhookBesideDelivery(r history.Reading) bool {
	return slices.ContainsFunc(a.H.Webhooks, func(hook history.Webhook) bool {
		return hook.Sent.Before(r.Ended) && slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool {
			return d.Began.Before(hook.Ended) && hook.Sent.Before(d.Ended)
		})
	})
}

func tellMixed(own history.OwnKind) string {
	if own.ListsOthers {
		return fmt.Sprintf("The action under effects.%s also lists rows for an id that was never delivered. Make it select by DRILL_OP.", own.Kind)
	}
	return fmt.Sprintf("The action under effects.%s also lists rows for the same id of another tenant. Make it select by DRILL_TENANT too.", own.Kind)
}

// tellRows says what a reading showed: "2 bookings (7 and 8)".
func tellRows(r history.Reading) string {
	var ids []string
	for _, row := range r.Rows {
		ids = append(ids, row.ID)
	}
	switch {
	case r.Count == 0:
		return "no " + r.Kind
	case r.Count > len(ids):
		return count(r.Count, r.Kind)
	}
	return fmt.Sprintf("%s (%s)", count(r.Count, r.Kind), Listed(ids))
}
