package gate

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// passage is one exchange's way through the gates.
type passage struct {
	gates    *Gates
	exchange peer.Exchange
	n        int
	worker   string
	class    history.Class
	// armed is nil, and step the zero Step, for an exchange that nothing took.
	armed *armed
	step  plan.Step
}

// Pass implements peer.Gates.
func (g *Gates) Pass(worker string, x peer.Exchange) bool {
	request := x.Request()
	request.Worker = worker
	if g.claimForPrepare(&request) {
		g.passUncounted(&request, x)
		return true
	}
	p := g.arrive(request, nil)
	if p != nil {
		p.run(x)
	}
	return p != nil
}

// Offer implements peer.Gates.
func (g *Gates) Offer(worker string, mail history.Call, x peer.Exchange) {
	request := x.Request()
	request.Worker = worker
	whole := request
	whole.Call = mail
	if !g.Look().Any(func(a Armed) bool { return a.Fault.RefusesRecipient() && !a.Spent }) || g.claimForPrepare(&whole) {
		return
	}
	g.secrets.Call(&whole.Call)
	if p := g.arrive(request, &whole); p != nil {
		p.run(x)
	}
}

func (p *passage) run(x peer.Exchange) {
	defer p.gates.change(func() { p.gates.flow.Open-- })
	p.exchange = x
	p.end(peer.Ending{Fault: p.step.Fault, Toxic: p.step.Toxic, Dropped: !p.serve()})
}

// serve takes the exchange as far as its answer, and reports whether it is to get one.
func (p *passage) serve() bool {
	fault, hold := p.step.Fault, p.step.Hold
	switch fault {
	case plan.LoseRequest:
		return false
	case plan.Unavailable, plan.Throttle:
		return true
	}
	if (hold == plan.BeforeKey || fault == plan.Late) && !p.wait("before it takes its key") {
		return false
	}
	executes := p.exchange.Begin()
	if executes {
		if (hold == plan.AfterKey || fault == plan.LateWithKey) && !p.wait("with its key, before the commit") {
			return false
		}
		p.exchange.Commit(fault, p.recordEffect)
	}
	if fault == plan.LateWithKey && !executes {
		return false // it has no key to hold, so only its response is lost
	}
	// A replay or a conflict has no commit to wait before, so it waits here.
	if hold == plan.AfterCommit || hold == plan.BeforeAnswer || (hold == plan.AfterKey && !executes) {
		return p.wait("before its response")
	}
	return true
}

// wait holds the request, and reports whether it may go on.
func (p *passage) wait(where string) bool {
	g, late := p.gates, p.step.Fault.IsLate()
	if late {
		g.record.Add(history.Mark{Kind: history.Cut, Worker: p.worker, Request: p.n, Text: "cut off; the request lives on"})
		g.record.Write(func(h *history.History, _ history.Moment) { h.Request(p.n).Lost = true })
	}
	g.change(func() { p.armed.Orphaned = p.armed.Orphaned || late })
	g.reach(p.armed, history.Mark{Kind: history.Held, Worker: p.worker, Request: p.n, Text: "held " + where})
	left := p.exchange.Left()
	if late {
		left = nil
		p.exchange.Cut()
	}
	return g.await(p.armed, left, func(h *history.History, now history.Moment) { h.Request(p.n).Left = now })
}

func (p *passage) recordEffect(e history.Effect) int {
	p.gates.secrets.Effect(&e)
	p.gates.record.Write(func(h *history.History, now history.Moment) {
		e.N, e.Request, e.At = len(h.Effects)+1, p.n, now
		h.Effects = append(h.Effects, e)
	})
	return e.N
}

func (p *passage) end(ending peer.Ending) {
	g := p.gates
	if ending.Fault == plan.Hang || ending.Toxic != nil {
		g.change(func() { g.flow.Delayed++ })
		defer g.change(func() {
			g.flow.Delayed--
			g.flow.Faulted = time.Now()
			g.record.Progress()
		})
	}
	p.exchange.End(g.ctx, ending, p.recordAnswer)
}

func (p *passage) recordAnswer(answer peer.Answer) {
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

func bodyLimit(class history.Class) int {
	if class == history.Lookup || class == history.ModelTurn {
		return 1 << 10
	}
	return 8 << 10
}
