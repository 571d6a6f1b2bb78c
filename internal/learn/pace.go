// Package baseline says how a target behaves without faults. It only reads histories.
package baseline

import (
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Baseline is what the clean runs showed.
type Baseline struct {
	// Lesson has no Writes until the first clean run has been read.
	check.Lesson
	// Background is set if the target's reply does not wait for its writes.
	Background bool
	// NeedsRecover is set if it is the recover action that makes the writes, as with an outbox.
	NeedsRecover bool
	// FromSetup is set if a process that setup left behind makes the writes.
	FromSetup bool
	// Pays is set if the payer paid, and PaidFirst if that was in preparation.
	Pays, PaidFirst bool
	// HandlerLooksUp is set if a webhook's handler made a look-up before it answered, in every clean run.
	HandlerLooksUp bool
	// Lead is the longest that the target took to get to a write, and Reply what it took to reply.
	Lead, Reply time.Duration

	// Turns are those of the model. ModelKnowsParams is set if the agent tells it the operation's amount or text.
	Turns            []Turn
	ModelKnowsParams bool

	// Store is empty until LearnStore has run.
	Store Store

	// The rest is not in a history, so Learn leaves it to the caller.

	// RecoverFailure is how the recover action ended, if it did not succeed.
	RecoverFailure string
	// StatusLooksUp is set if the status of an unpaid operation makes a look-up, as a success page does.
	StatusLooksUp bool
	// Redirects is set if deliver was answered with a redirect.
	Redirects bool
	// LeavesChildren is set if a command left a process running.
	LeavesChildren bool
	// Events counts the events that the destinations had for the target. Envelopes is set if one had an envelope.
	Events    int
	Envelopes bool
	// Announced lists the routes whose writes had events.
	Announced []string
}

// Learn reads the runs without faults. A reply that came before a write shows work in the background.
// One that came after shows nothing, unless the write was held.
func Learn(evidence check.Evidence, c *config.Config) Baseline {
	reply := evidence.Clean[0].LastReply(1)
	b := Baseline{Lesson: *check.Learn(evidence, c.Expect.Kinds), Redirects: strings.HasPrefix(reply.How, "HTTP 3")}
	b.Background = reply.State == history.Pending || (reply.Inferred && slices.ContainsFunc(evidence.Held, repliedWhileHeld))
	b.addTurns(evidence.Clean[0])
	b.HandlerLooksUp = true
	for _, h := range evidence.Clean {
		b.addPace(h)
		b.HandlerLooksUp = b.HandlerLooksUp && handlerLooksUp(h)
		if !c.HasDestination() {
			b.addRowPace(h)
		}
	}
	if !c.HasDestination() {
		b.SendsParams = b.StoresParams() || c.Target.Deliver.Names("DRILL_AMOUNT", "DRILL_TEXT")
	}
	return b
}

// addPace reads from one clean run what sets off each write, and how long that takes. The slowest run counts.
func (b *Baseline) addPace(h *history.History) {
	reply, since := h.LastReply(1), h.Delivery(1).Began
	b.Reply = max(b.Reply, between(since, reply.At))
	recovered := h.FirstMark(history.Recovered)
	for _, e := range h.Committed() {
		r := h.Request(e.Request)
		if r.ByPayer() {
			b.Pays, b.PaidFirst = true, r.Arrived.Before(h.Delivery(1).Began)
			continue
		}
		for _, w := range h.Webhooks {
			if since.Before(w.Sent) && w.Sent.Before(r.Arrived) {
				since = w.Sent
			}
		}
		if recovered.Before(r.Arrived) {
			b.NeedsRecover = true
			if since.Before(recovered) {
				since = recovered
			}
		}
		b.Background = b.Background || (reply.At.Before(r.Arrived) && !duringWebhook(h, r.Arrived))
		b.FromSetup = b.FromSetup || (r.Worker == history.SetupWorker && r.Arrived.Seq > h.Delivery(1).Began.Seq)
		b.Lead = max(b.Lead, between(since, r.Arrived))
		since = e.At
	}
}

func duringWebhook(h *history.History, at history.Moment) bool {
	return slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Sent.Before(at) && at.Before(w.Ended) })
}

func handlerLooksUp(h *history.History) bool {
	return slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Class == history.Lookup && duringWebhook(h, r.Arrived) })
}

// repliedWhileHeld reports whether a success was replied while the sender of a held write still waited.
// A client that gave up on that request, and got through with another, did wait for its write.
func repliedWhileHeld(h *history.History) bool {
	reply := h.LastReply(1)
	i := slices.IndexFunc(h.Requests, func(r history.Request) bool { return r.Hold != "" })
	if i < 0 || reply.State != history.Confirmed {
		return false
	}
	held := h.Requests[i]
	afterWebhook := slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return w.Sent.Before(held.Arrived) })
	return !afterWebhook && !held.Left.Before(reply.At) && !held.Answered.Before(reply.At)
}

// LastDelivered returns the number of the last write that the delivery itself makes, rather than a webhook.
func (b Baseline) LastDelivered() int {
	n := len(b.Writes)
	for n > 1 && b.Writes[n-1].AfterWebhook {
		n--
	}
	return n
}

func between(from, to history.Moment) time.Duration {
	return time.Duration((to.Ms - from.Ms) * float64(time.Millisecond))
}
