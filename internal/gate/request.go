package gate

import (
	"context"
	"time"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// request is the passage of a request.
type request struct {
	passage
	n     int
	class history.Class
	// delayed is set while its answer is being slowed or withheld.
	delayed bool
	// hanging is nil unless that is a Hang.
	hanging context.Context
}

// longestPrompt is how much of a request to the model is searched for secrets. Less than that is stored, and no rule reads it.
const longestPrompt = 8 * redact.TextLimit

// enterRequest records a request and finds what is armed for it.
// A part is selected as its whole would be, and is recorded only if something is armed for it.
func (p passage) enterRequest() peer.Passage {
	g, x := p.gates, p.exchange
	r := *x.Request
	r.Worker, r.Role = x.Worker, x.Role
	selected := &r
	if x.PartOf != nil {
		selected = new(r)
		selected.Call = *x.PartOf
		if !g.Look().Any(func(a Armed) bool { return !a.Spent && x.Takes(a.Step) }) || g.claimForPrepare(selected) {
			return nil
		}
		g.secrets.Call(&selected.Call)
	} else if g.claimForPrepare(&r) {
		g.markOnce(history.Uncounted, r.Worker, "prepare sends "+r.Route+" to "+r.Destination+", which is not counted")
		return &uncounted{p}
	} else if g.claimAsLater(r) {
		return &uncounted{p}
	}
	size := len(r.Body) + len(r.URL)
	if r.Class == history.ModelTurn {
		r.Body = redact.Clip(r.Body, longestPrompt)
	}
	apiKey := history.Ask(g.record, func(h *history.History) string { return h.Setting.APIKey })
	r.KeyShowsCredential = content.Readable(apiKey, r.SentKey())
	g.secrets.Call(&r.Call)

	g.mu.Lock()
	defer g.mu.Unlock()
	p.weigh(size, func(h *history.History) int { return len(h.Requests) }, "the target floods the destination: a trial takes %d requests")
	if g.record.Failed() || g.ctx.Err() != nil {
		return nil
	}
	entered := &request{passage: p, class: r.Class}
	g.record.Write(func(h *history.History, now history.Moment) {
		r.Delivery, r.Arrived = deliveryOf(h, r.Worker), now
		selected.Delivery, selected.Arrived = r.Delivery, now
		if r.Class == history.Write {
			selected.Write = aim.Number(h, selected)
		}
		entered.take(func(a *armed) bool { return a.selects(selected, x) })
		if entered.armed != nil || x.PartOf == nil {
			entered.record(h, r)
		}
	})
	if entered.n == 0 {
		return nil
	}
	if r.Class == history.Write || r.Class == history.ModelTurn {
		g.flow.Sent++
		g.record.Progress()
	}
	g.flow.Open++
	return entered
}

// mostHitsOnTurn ends a lasting fault on a turn. It is more than three runs of a task make, each with its SDK's retries.
const mostHitsOnTurn = 12

// record needs the locks of both the gates and the recorder.
func (p *request) record(h *history.History, r history.Request) {
	if a := p.armed; a != nil {
		// One attempt more than the config allows has shown a retry storm.
		a.Spent = a.Spent || (r.Class == history.Write && a.Hits > p.gates.maxAttempts) || (a.Turn != 0 && a.Hits >= mostHitsOnTurn)
		if r.Hold, r.LongHold = string(a.Hold), a.Long; r.Hold == "" {
			r.Fault = a.Name()
		}
	}
	r.N = len(h.Requests) + 1
	p.n, h.Requests = r.N, append(h.Requests, r)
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

func (p *request) At(gate plan.Gate) bool {
	g, fault := p.gates, p.step.Fault
	if gate == plan.BeforeAnswer && (fault == plan.Hang || p.step.Toxic != nil) {
		p.delayed = true
		g.change(func() {
			if g.flow.Delayed++; fault == plan.Hang {
				p.beginHang()
			}
		})
	}
	if !p.step.StopsAt(gate) {
		return true
	}
	if fault.IsLate() {
		g.record.Add(history.Mark{Kind: history.Cut, Worker: p.exchange.Worker, Request: p.n, Text: "cut off; the request lives on"})
		g.record.Write(func(h *history.History, _ history.Moment) { h.Request(p.n).Lost = true })
	}
	return p.hold(history.Mark{Request: p.n, Text: "held " + gateNames[gate]}, func(h *history.History, now history.Moment) { h.Request(p.n).Left = now })
}

func (p *request) Withholds() bool { return p.armed != nil }

func (p *request) Effect(e history.Effect) int {
	p.gates.secrets.Effect(&e)
	p.gates.record.Write(func(h *history.History, now history.Moment) {
		e.N, e.Request, e.At = len(h.Effects)+1, p.n, now
		h.Effects = append(h.Effects, e)
	})
	return e.N
}

func (p *request) Answer(answer peer.Answer) {
	g := p.gates
	g.secrets.Response(&answer.Response)
	answer.Response.Body = redact.Clip(answer.Response.Body, bodyLimit(p.class))
	g.change(func() {
		if p.armed != nil && p.armed.Orphaned {
			answer.Lost, answer.InDoubt, answer.Refused = true, true, false
		}
		g.record.Write(func(h *history.History, now history.Moment) {
			r := h.Request(p.n)
			r.Answered, r.Outcome, r.Response = now, answer.Outcome, answer.Response
			r.Lost, r.InDoubt, r.Refused = answer.Lost, answer.InDoubt, answer.Refused
			r.ReplaysRefusal, r.DeclinedLater, r.RefusedEntry = answer.ReplaysRefusal, answer.DeclinedLater, answer.RefusedEntry
			r.AwaitsCustomer = answer.AwaitsCustomer
		})
		if toxic := p.step.Toxic; toxic != nil && toxic.Type == "limit_data" && !answer.Lost {
			g.record.Mark(history.CutShort, "", "The toxic limit_data cut nothing: the response was shorter than its bytes.")
		}
		if p.class == history.Write {
			g.flow.Answered++
			g.record.Progress()
		}
		if answer.Outcome == history.Conflicted {
			g.conflicted()
		}
	})
}

func (p *request) End(bool) {
	g := p.gates
	g.change(func() {
		g.flow.Open--
		if p.delayed {
			p.endHang()
			g.flow.Delayed--
			g.flow.Faulted = time.Now()
			g.record.Progress()
		}
	})
}

func bodyLimit(class history.Class) int {
	if class == history.Lookup || class == history.ModelTurn {
		return 1 << 10
	}
	return 8 << 10
}
