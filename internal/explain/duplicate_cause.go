package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	mendKey     = "Store the idempotency key with the operation before the first send, and reuse it."
	mendKeyless = "Record the attempt before sending. If its outcome is unknown, do not send again: " +
		"leave the operation unknown until a webhook or a person settles it."
	mendReceipt    = "Store each write's receipt with the operation, and skip what has one."
	mendJob        = "Let a job claim its operation in one atomic write, store each receipt at once, and skip what has one."
	mendDerivedKey = "A key that belongs to the operation, not to the run, protects it too."
	mendRecord     = "Keep the operation's record for as long as it may come again. Once the key may have expired, look the effect up or leave it for review. " +
		"If callers give up sooner, set target.retry_horizon."
)

// explainDuplicate infers from the events between two attempts why both were made. The most telling sign wins.
func explainDuplicate(a account, first, second *history.Request) (cause, inferred, mend string) {
	contract := a.contractAt(first)
	mend = cmp.Or(a.adviceAt(first.Destination).Unkeyed, mendKeyless)
	if contract.Key != "" {
		mend = mendKey
	}
	lookup, kept := a.lookupBetween(first, second), a.lastWithKey(first, second)
	resent, rerun := a.whyResent(first, second), a.whyRerun(first, second)
	switch {
	case first == second:
		return "twice-in-batch", "The operation was queued for the batch each time that it came.", "Queue an operation under a unique (tenant, id)."
	case !a.Revision && a.Sibling != nil && a.SentForChange(second):
		return "changed-params-sent", "A revision was sent with the parameters that the operation first had.",
			"Store each revision with its own parameters and key, and build its attempts from those."
	case !a.Revision && a.SentForChange(second):
		return "changed-params-sent", "A delivery with the same id and other parameters was taken for a new operation.",
			"Store the parameters with the operation, and reject a delivery whose parameters differ. Keep them out of the key."
	case first.PartlyRefused() && (first.Key == "" || first.Key != second.Key):
		return "batch-resent", "One entry was refused, and those that had been taken were sent again with it.",
			"Store the result of each entry, and send again only those that failed. Or give each entry a key that a retry keeps."
	case resent.cause != "":
		return resent.cause, resent.inferred, resent.mend
	case !contract.SendOnly && a.resentByClient(first, second):
		return "resent-by-client", explainResend(first, contract),
			"Turn off the client's own resending: in Go, send no Idempotency-Key header to a destination that ignores it, " +
				"or give the request a body that cannot be rewound. " + mend
	case a.duringWebhook(second) && !a.duringWebhook(first):
		return "webhook-raced", "The webhook's handler and the delivery each did the same work.",
			"Let both claim the step in one atomic write before doing it, or give it a key that both derive."
	case a.duringWebhook(second) && !first.Doubtful():
		return "webhook-repeated", "The same news was handled twice. Providers send events again, at once and under new ids.",
			"Claim the work atomically under the id of the object and the event's type, not of the event, and give its write a key made from them."
	case lookup != nil && a.H.MarkedBetween(history.Crowded, first.Arrived, lookup.Arrived):
		return "first-page-trusted", "A look-up missed the effect, which was not on the first page of the list.",
			"Follow the list's pages back to when the operation began, or filter it."
	case lookup != nil && (lookup.Outcome == history.Stale || lookup.Arrived.Before(a.effectOf(first).At)):
		return "lookup-trusted-too-early", "A look-up that found nothing was taken as proof that nothing had happened. " +
				"It was made while the look-up lagged or the first request was still in flight.",
			"An empty look-up proves nothing by itself. " + mend
	case first.Key != "" && first.Key == second.Key && a.Expired(first, second):
		return "key-expired", fmt.Sprintf("The key was trusted after the %s for which %s keeps it.", duration(contract.Retention), contract.Name),
			"Store when the key was first used, and that the operation succeeded. Once the key may have expired, " +
				"look the effect up or leave the operation for review."
	case first.Key == "" && first.IgnoredKey != "":
		if contract.Key != "" {
			mend = "Put the key in " + contract.Key + "."
		}
		return "key-ignored", fmt.Sprintf("The target relies on a key that %s does not read.", contract.Name), mend
	case a.H.MarkedBetween(history.Paused, first.Arrived, second.Arrived) && first.Worker != second.Worker:
		return "taken-over", "While the first worker was paused, a second one took the operation up as if nothing had been sent.",
			"A worker that takes over must treat the outcome as unknown. " + mend
	case second.Arrived.Before(first.Answered) && first.Worker != second.Worker && !a.cutOff(first) && !a.Stopped(first):
		return "check-then-act", "Two workers each saw the operation as not done, and each sent it.",
			"Claim the operation in one atomic write, under a unique (tenant, id), before sending. " + mend
	case faultless(a.H) && !a.H.MarkedBetween(history.Recovered, first.Arrived, second.Arrived):
		return "sent-twice", "Nothing had gone wrong: the target makes this write twice by itself.",
			"Send it once." + a.ifIntended(first.Kind, 2)
	case rerun.cause != "":
		return rerun.cause, rerun.inferred, rerun.mend
	case first.Key != second.Key && first.Key != "" && kept.Response.Status >= 400 && !kept.Lost:
		return "new-key-after-error", fmt.Sprintf("A %d was read as \"nothing has happened\", and a new key was made.", kept.Response.Status),
			"A 5xx leaves the outcome unknown, and a 409, 429 or 503 says nothing of earlier attempts. Keep the key, and look the effect up."
	case first.Key != second.Key:
		return a.explainOtherKey(first, kept, second)
	case first.Key != "":
		return "key-forgotten", fmt.Sprintf("The key was the same, but %s did not know it. Either a write in between had ended it, "+
				"or it came in another scope, such as another path or account.", contract.Name),
			"Store each write's receipt, and never go back to a write once the one that ends its key may have been sent. Send a retry where its first attempt went."
	case contract.Key != "" && first.Key == "":
		return "no-key", "No idempotency key was sent, so the destination could not tell a retry from a new request.",
			"Send a key in " + contract.Key + ". " + mendKey
	case a.Stopped(first):
		return "died-before-recording", "The worker was stopped after it had sent the write, and before it had recorded that. " +
			"Whoever took over did not treat the write as possibly sent.", mend
	case first.Doubtful():
		return "blind-resend", fmt.Sprintf("No answer was read as \"nothing happened\", and %s cannot tell a repeat.", contract.Name), mend
	}
	return a.explainForgetting(first, second)
}

// contractAt is the contract as it holds for a request. It has no key on a route that reads none.
func (a account) contractAt(r *history.Request) history.Contract {
	contract := a.H.Setting.Contract(r.Destination)
	if slices.Contains(contract.Keyless, r.Route) {
		contract.Key = ""
	}
	return contract
}

// explainOtherKey tells why a second attempt under another key was made. Kept is the last attempt under the first key.
// The key is to blame only if the target had to resend, and the first key would still have protected it.
func (a account) explainOtherKey(first, kept, second *history.Request) (cause, inferred, mend string) {
	stillWaiting := !kept.Lost && second.Arrived.Before(kept.Answered) && !kept.Left.Before(second.Arrived)
	switch {
	case stillWaiting && !a.DeliveredBetween(kept.Arrived, second.Arrived):
		return "job-ran-twice", "The job was started again while its first run still waited for the answer, or the request was hedged. Each had its own key.",
			mendJob + " " + mendDerivedKey
	case kept.Succeeded() && !stillWaiting && a.Expired(first, second):
		return a.explainForgetting(kept, second)
	case kept.Succeeded() && !stillWaiting:
		cause, inferred, mend = a.explainForgetting(kept, second)
		return cause, inferred + " Or it relies on its key for that, and the key changed.", mend + " " + mendDerivedKey
	case a.Expired(first, second):
		return "record-lapsed", "The write was sent again when its first key had expired, so keeping that key would not have helped. " +
			"Either the record of the first attempt had lapsed, or the target resends what is in doubt at any age.", mendRecord
	}
	mend = mendKey
	if kept.Arrived.Jumped < second.Arrived.Jumped {
		mend += " Keep that record for as long as the operation may come again."
	}
	return "key-changed", a.explainKeyChange(kept, second), mend
}

// explainForgetting tells why a write was made again after its sender had been told of its success.
func (a account) explainForgetting(first, second *history.Request) (cause, inferred, mend string) {
	sameDelivery := second.Delivery != 0 && second.Delivery == first.Delivery
	switch {
	case first.Arrived.Jumped < second.Arrived.Jumped:
		return "record-lapsed", "Time had passed. Either the target's record of the operation had lapsed, or it keeps none.", mendRecord
	case !sameDelivery && !a.DeliveredBetween(first.Arrived, second.Arrived):
		return "job-ran-twice", "The write had succeeded, and its job ran again: it was queued twice, or taken up again before it was marked as done.", mendJob
	case second.Delivery == 0:
		return "not-remembered", "The target did not remember that this write had succeeded, or each delivery queued a job that ran.",
			mendReceipt + " Queue a job under a unique (tenant, id)."
	}
	return "not-remembered", "The target did not remember that this write had succeeded.", mendReceipt
}

// lastWithKey returns the last attempt before the second that still had the first one's key.
func (a account) lastWithKey(first, second *history.Request) *history.Request {
	for n := second.N - 1; n > first.N; n-- {
		if r := a.H.Request(n); r.Class == history.Write && r.Key == first.Key && r.SameWrite(first) {
			return r
		}
	}
	return first
}

func (a account) explainKeyChange(first, second *history.Request) string {
	switch {
	case first.Arrived.Jumped < second.Arrived.Jumped:
		return "Time had passed. Either the key is made from the time or per process, or the record that held it had lapsed."
	case second.Delivery == 0 && !a.DeliveredBetween(first.Arrived, second.Arrived):
		return "Either the key is made anew for each attempt, or the job ran again and makes a key for each run. " +
			"An SDK's automatic key lasts for one call only."
	case first.Delivery == second.Delivery && first.Worker == second.Worker:
		return "Each attempt gets a new idempotency key. An SDK's automatic key lasts for one call only."
	}
	return "The key did not survive until the next delivery: it is made per process or from the time, " +
		"saved only after sending, or deleted on an error."
}

// resentByClient recognises a resend below the target's own code: a reused connection died without a byte,
// and the same request came straight back on a new one.
func (a account) resentByClient(first, second *history.Request) bool {
	atOnce := 50.0
	if first.IgnoredKey != "" && strings.HasPrefix(first.Header["User-Agent"], "Go-http-client") {
		atOnce = 1000 // Go is sure to resend this one, so a slow machine need not hide it
	}
	died := first.Lost && first.Reused && (first.Fault == "reset" || first.Fault == "close")
	next := first.Worker == second.Worker && first.Delivery == second.Delivery && second.N == first.N+1 && !second.Reused
	equal := first.Body == second.Body && first.SentKey() == second.SentKey()
	return died && next && equal && second.Arrived.Ms-first.Answered.Ms < atOnce
}

func explainResend(first *history.Request, contract history.Contract) string {
	inferred := "The request was resent inside the HTTP client, unseen by the target's code, when a reused connection died."
	if first.IgnoredKey != "" {
		inferred += fmt.Sprintf(" Go's net/http does so for any request with an Idempotency-Key header, but %s ignores that key.", contract.Name)
	}
	return inferred
}

// lookupBetween returns the last answered look-up between two attempts.
func (a account) lookupBetween(first, second *history.Request) (lookup *history.Request) {
	for n := first.N + 1; n < second.N; n++ {
		if r := a.H.Request(n); r.Class == history.Lookup && (r.Outcome == history.Read || r.Outcome == history.Stale) && r.Kind == first.Kind {
			lookup = r
		}
	}
	return lookup
}

// duringWebhook reports whether a request came from a worker that was handling a webhook.
func (a account) duringWebhook(r *history.Request) bool {
	for _, w := range a.H.Webhooks {
		if w.Worker == r.Worker && w.Sent.Before(r.Arrived) && r.Arrived.Before(w.Ended) {
			return true
		}
	}
	return false
}

// faultless reports whether a trial had one delivery and no fault, as the clean one has.
func faultless(h *history.History) bool {
	broken := slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Lost || r.Faulted() })
	return len(h.Deliveries) == 1 && !broken && !h.Interrupted() && !h.Marked(history.Held, history.Unreachable, history.Advanced)
}

// ifIntended says how to expect several effects of a kind. It does not offer that for money.
func (a account) ifIntended(kind string, n int) string {
	if a.Role(kind) == history.Money {
		return ""
	}
	return fmt.Sprintf(" If all are intended, say how many there should be, like expect: {%s: %d}.", quoted(kind), n)
}
