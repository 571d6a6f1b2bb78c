package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

const mendRow = "Write the row and the record that the operation is done in one transaction, under a unique (tenant, id)."

// duplicateRows finds one reading with more own effects than the operation calls for.
// It is only a warning if the extra ones were gone or undone in the end.
func duplicateRows(a *account) (findings []result.Finding) {
	if a.sibling != nil && !a.revision { // the revision's account has the same readings
		return nil
	}
	for _, expected := range a.ownExpectations() {
		readings, most := a.h.ReadingsOf(a.N, expected.Kind), a.mostRows(expected)
		first := slices.IndexFunc(readings, func(r history.Reading) bool { return r.Count > most })
		if most <= 0 || first < 0 {
			continue
		}
		extra, last := readings[first], readings[len(readings)-1]
		w := a.windowOf(extra)
		f := result.Finding{
			Message:  "1 operation, " + count(last.Count, expected.Kind),
			Observed: fmt.Sprintf("After %s, a reading showed %s.", w, tellRows(extra)),
		}
		if first > 0 {
			f.Observed += fmt.Sprintf(" The one before had shown %s.", tellRows(readings[first-1]))
		}
		if a.standingRows(last) <= most {
			f.Message = fmt.Sprintf("1 operation, %s; the extra was undone", count(extra.Count, expected.Kind))
			f.Severity = result.Warning
		}
		f.Cause, f.Inferred, f.Mend = a.explainExtraRow(extra, w)
		findings = append(findings, f)
	}
	return findings
}

// window is what the target was at work on between a reading and the one before it.
type window struct {
	deliveries []history.Delivery
	webhooks   []history.Webhook
	recovered  bool
}

func (a *account) windowOf(r history.Reading) window {
	within := func(began, ended history.Moment) bool {
		return began.Before(r.Ended) && (!ended.Happened() || r.Since.Seq < ended.Seq)
	}
	w := window{recovered: a.markBetween(history.Recovered, r.Since, r.Ended)}
	for _, d := range a.h.Deliveries {
		if d.Operation == a.N && within(d.Began, d.Ended) {
			w.deliveries = append(w.deliveries, d)
		}
	}
	for _, hook := range a.h.Webhooks {
		if within(hook.Sent, hook.Ended) {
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
	return listed(steps)
}

// explainExtraRow infers from the events around a reading why it has a row too many. The most telling sign wins.
func (a *account) explainExtraRow(r history.Reading, w window) (cause, inferred, mend string) {
	switch agent := a.explainAgentRow(r); {
	case slices.ContainsFunc(w.deliveries, func(d history.Delivery) bool { return d.Changed }) && a.sibling == nil:
		return "changed-params-sent", "A delivery with the same id and other parameters was taken for a new operation.",
			"Store the parameters with the operation, and reject a delivery whose parameters differ. Keep them out of the key."
	case agent.cause != "":
		return agent.cause, agent.inferred, agent.mend
	case a.markBetween(history.Killed, history.Moment{}, r.Ended) || a.markBetween(history.Terminated, history.Moment{}, r.Ended):
		return "recorded-apart", "A worker died after it had written the row, and before it had recorded that the operation was done.", mendRow
	case a.webhookBesideDelivery(r):
		return "webhook-raced", "The webhook's handler and the delivery each saw no row, and each wrote one.",
			"Give the row a unique key that both derive, or look for it again after taking the lock."
	case a.overlapBefore(r.Ended):
		return "check-then-act", "Two deliveries each saw the operation as not done, and each wrote the row.",
			"Claim the operation with an INSERT under a unique (tenant, id), not with a SELECT, and write the row in the same transaction."
	case a.faultless() && a.inOneGo(r, w):
		return "sent-twice", "Nothing had gone wrong: the target writes this row more than once by itself, or the action lists more than the operation's rows.",
			fmt.Sprintf("If that is intended, say how many there should be, like expect: {%s: %d}.", r.Kind, r.Count)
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
func (a *account) inOneGo(r history.Reading, w window) bool {
	return !w.recovered && !slices.ContainsFunc(a.h.Webhooks, func(hook history.Webhook) bool { return hook.Sent.Before(r.Ended) })
}

// overlapBefore reports whether two of the operation's deliveries were open at once before a moment.
func (a *account) overlapBefore(at history.Moment) bool {
	for i, d := range a.deliveries {
		if d.Began.Before(at) && slices.ContainsFunc(a.deliveries[:i], func(earlier history.Delivery) bool { return d.Began.Before(earlier.Ended) }) {
			return true
		}
	}
	return false
}

// webhookBesideDelivery reports whether, before a reading, a webhook came while a delivery was open.
func (a *account) webhookBesideDelivery(r history.Reading) bool {
	return slices.ContainsFunc(a.h.Webhooks, func(hook history.Webhook) bool {
		return hook.Sent.Before(r.Ended) && slices.ContainsFunc(a.deliveries, func(d history.Delivery) bool {
			return d.Began.Before(hook.Ended) && hook.Sent.Before(d.Ended)
		})
	})
}

// assumedRows finds a clean run with several own effects of a kind, where no expect says that they are meant.
func assumedRows(a *account) (findings []result.Finding) {
	for _, kind := range a.h.Setting.Assumed {
		if r := a.h.LastReading(a.N, kind); r.Count > 1 && a.faultless() {
			findings = append(findings, result.Finding{
				Message:  fmt.Sprintf("%s without a fault, and no expect says so", count(r.Count, kind)),
				Observed: fmt.Sprintf("With no fault, one delivery left %s.", tellRows(r)), Cause: "assumed-effects",
				Inferred: "They may be parts of the operation, or one thing done twice.",
				Mend:     fmt.Sprintf("Say how many there should be: expect: {%s: %d} if all are meant, or else expect: {%s: 1}.", kind, r.Count, kind),
			})
		}
	}
	return findings
}
