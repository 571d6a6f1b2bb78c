package learn

import (
	"cmp"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Pace is what sets off the target's writes, and how long they take.
type Pace struct {
	// Background is set if the target's reply does not wait for its writes.
	Background bool
	// Awaited lists the writes that it does wait for all the same, as a checkout does for its session.
	Awaited []int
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
	// Slept is how much time had been skipped when the last write came.
	Slept time.Duration
	// Redirects is set if deliver was answered with a redirect.
	Redirects bool
}

// paceOf takes a reply that came before a write to show work in the background. One that came after shows nothing,
// unless the write was held.
func paceOf(evidence Evidence) Pace {
	reply := evidence.Clean[0].LastReply(1)
	p := Pace{Redirects: reply.HTTP/100 == 3, HandlerLooksUp: true}
	p.Background = reply.State == history.Pending || (reply.Inferred && slices.ContainsFunc(evidence.Held, repliedWhileHeld))
	for _, h := range evidence.Held {
		if held := keptReplyBack(h); held != nil && CameBeforeReply(evidence.Clean[0], held.Route) {
			p.Awaited = append(p.Awaited, held.Write)
		}
	}
	for _, h := range evidence.Clean {
		p.addWrites(h)
		p.HandlerLooksUp = p.HandlerLooksUp && handlerLooksUp(h)
		if h.Setting.OnlyRows() {
			p.addRows(h)
		}
	}
	return p
}

// addWrites reads from one clean run what sets off each write, and how long that takes. The slowest run counts.
func (p *Pace) addWrites(h *history.History) {
	reply, since := h.LastReply(1), h.Delivery(1).Began
	p.Reply = max(p.Reply, between(since, reply.At))
	recovered := h.FirstMark(history.Recovered)
	made := append(h.Committed(), h.Presumed()...)
	slices.SortStableFunc(made, func(a, b *history.Effect) int { return a.At.Seq - b.At.Seq })
	for _, e := range made {
		r := h.Request(e.Request)
		if r.ByPayer() {
			p.Pays, p.PaidFirst = true, r.Arrived.Before(h.Delivery(1).Began)
			continue
		}
		for _, w := range h.Webhooks {
			if since.Before(w.Sent) && w.Sent.Before(r.Arrived) {
				since = w.Sent
			}
		}
		if recovered.Before(r.Arrived) {
			p.NeedsRecover = true
			if since.Before(recovered) {
				since = recovered
			}
		}
		p.Background = p.Background || (reply.At.Before(r.Arrived) && !duringWebhook(h, r.Arrived))
		p.FromSetup = p.FromSetup || (r.Worker == history.SetupWorker && r.Arrived.Seq > h.Delivery(1).Began.Seq)
		p.Lead = max(p.Lead, between(since, r.Arrived))
		p.Slept = max(p.Slept, time.Duration(r.Arrived.Skipped)*time.Second)
		since = e.At
	}
}

// addRows is addWrites for a target without a destination. A row that the first reading after the reply lacks
// was made in the background.
func (p *Pace) addRows(h *history.History) {
	reply, recovered := h.LastReply(1), h.FirstMark(history.Recovered)
	for _, own := range h.Setting.Own {
		readings, last := h.ReadingsOf(1, own.Kind), h.LastReading(1, own.Kind)
		i := slices.IndexFunc(readings, func(r history.Reading) bool { return r.Count >= last.Count })
		if last.Count == 0 || i < 0 {
			continue
		}
		complete := readings[i]
		p.Background = p.Background || reply.At.Seq < complete.Since.Seq
		p.NeedsRecover = p.NeedsRecover || (recovered.Before(complete.Ended) && complete.Since.Before(recovered))
		p.Lead = max(p.Lead, between(h.Delivery(1).Began, cmp.Or(complete.Since, reply.At)))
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

// keptReplyBack returns the request that a run held, unless the target replied while its sender waited.
func keptReplyBack(h *history.History) *history.Request {
	if h == nil {
		return nil
	}
	i, reply := slices.IndexFunc(h.Requests, func(r history.Request) bool { return r.Hold != "" }), h.LastReply(1)
	if i < 0 || (reply.At.Happened() && !h.Requests[i].Left.Before(reply.At)) {
		return nil
	}
	return &h.Requests[i]
}

// CameBeforeReply reports whether a run's write to a route had its answer before the target replied.
func CameBeforeReply(h *history.History, route string) bool {
	return slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Route == route && r.Answered.Before(h.LastReply(1).At) })
}

// LastDelivered returns the number of the last write that the delivery itself makes, rather than a webhook.
func (m *Model) LastDelivered() int {
	n := len(m.Writes)
	for n > 1 && m.Writes[n-1].AfterWebhook {
		n--
	}
	return n
}

func between(from, to history.Moment) time.Duration {
	return time.Duration((to.Ms - from.Ms) * float64(time.Millisecond))
}
