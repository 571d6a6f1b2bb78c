package gate

import (
	"cmp"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// A trial's history is bounded.
const (
	maxRequests = 10_000
	maxWeight   = 64 << 20
)

// arrive records a request and finds what is armed for it. It returns nil if the trial takes no more requests.
// A request that is part of a whole is selected as that would be, and arrives only if something is armed for it.
func (g *Gates) arrive(r history.Request, whole *history.Request) *passage {
	size := len(r.Body) + len(r.URL)
	apiKey := history.Ask(g.record, func(h *history.History) string { return h.Setting.APIKey })
	r.KeyShowsCredential = content.Readable(apiKey, r.Key+r.IgnoredKey)
	g.secrets.Call(&r.Call)

	g.mu.Lock()
	defer g.mu.Unlock()
	g.weight += size
	if g.weight > maxWeight || history.Ask(g.record, func(h *history.History) bool { return len(h.Requests) >= maxRequests }) {
		g.record.Fail(fmt.Errorf("the target floods the destination: a trial takes %d requests and %d MiB", maxRequests, maxWeight>>20))
	}
	if g.record.Failed() || g.ctx.Err() != nil {
		return nil
	}
	p := &passage{gates: g}
	g.record.Write(func(h *history.History, now history.Moment) {
		r.N, r.Delivery, r.Arrived = len(h.Requests)+1, deliveryOf(h, r.Worker), now
		selected := cmp.Or(whole, &r)
		selected.Delivery, selected.Arrived = r.Delivery, now
		if r.Class == history.Write {
			selected.Write = attribute.Classify(h, selected)
		}
		p.armed = g.take(selected, whole != nil)
		if p.armed == nil && whole != nil {
			p = nil
			return
		}
		if p.armed != nil {
			p.step = p.armed.Step
			r.Hold, r.LongHold = string(p.step.Hold), p.step.Long
			if r.Hold == "" {
				r.Fault = p.armed.Name()
			}
		}
		h.Requests = append(h.Requests, r)
	})
	if p == nil {
		return nil
	}
	if r.Class == history.Write || r.Class == history.ModelTurn {
		g.record.Progress()
	}
	p.n, p.worker, p.class = r.N, r.Worker, r.Class
	g.flow.Open++
	return p
}

// deliveryOf returns the delivery that a worker is busy with, if there is just one.
func deliveryOf(h *history.History, worker string) (delivery int) {
	for _, d := range h.Deliveries {
		if d.Worker != worker || d.Ended.Happened() {
			continue
		}
		if delivery != 0 {
			return 0
		}
		delivery = d.N
	}
	return delivery
}
