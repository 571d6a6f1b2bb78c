package gate

import (
	"context"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// A trial's history is bounded.
const (
	maxExchanges = 10_000
	maxWeight    = 64 << 20
)

// Arrive implements peer.Gates.
func (g *Gates) Arrive(x peer.Exchange) peer.Passage {
	p := passage{gates: g, exchange: x}
	if x.Statement != nil {
		return p.enterStatement()
	}
	return p.enterRequest()
}

// passage is what the ways of all exchanges have in common. Requests and statements differ in how they are recorded.
type passage struct {
	gates    *Gates
	exchange peer.Exchange
	// armed is nil, and step the zero Step, for an exchange that nothing took.
	armed *armed
	step  plan.Step
}

func (p *passage) Context() context.Context { return p.gates.ctx }
func (p *passage) Step() plan.Step          { return p.step }

// take finds the first armed step that selects the exchange. It needs the lock.
//
// Steps fire in the order in which they were armed: each waits until those before it on writes have fired.
// So "a lost response, then a failed look-up" leaves alone the look-up that comes before the write.
// Every step is asked, also out of its turn, since it may count the exchanges that are like its own.
func (p *passage) take(selects func(*armed) bool) {
	g, inTurn := p.gates, true
	for _, a := range g.armed {
		if a.Spent {
			continue
		}
		if selects(a) && inTurn {
			g.hit(a, p.exchange.Worker)
			p.armed, p.step, a.Spent, inTurn = a, a.Step, !a.Throughout, false
		}
		inTurn = inTurn && (a.Hits > 0 || a.Lookups)
	}
}

// weigh counts an exchange against the trial's bounds, given how many of its class there are. It needs the lock.
func (p *passage) weigh(size int, recorded func(*history.History) int, flood string) {
	g := p.gates
	if g.weight += size; g.weight > maxWeight || history.Ask(g.record, recorded) >= maxExchanges {
		g.record.Fail(fmt.Errorf(flood+" and %d MiB", maxExchanges, maxWeight>>20))
	}
}

var gateNames = map[plan.Gate]string{
	plan.BeforeKey: "before it takes its key", plan.AfterKey: "with its key, before the commit",
	plan.AfterCommit: "before its response", plan.BeforeAnswer: "before its response",
	plan.BeforeStatement: "before", plan.AfterStatement: "after",
}

// hold stops the exchange until its step is lifted, and reports whether it may go on.
// If its sender hangs up meanwhile, noteLeft records that.
func (p *passage) hold(mark history.Mark, noteLeft func(*history.History, history.Moment)) bool {
	g, a, left := p.gates, p.armed, p.exchange.Left
	mark.Kind, mark.Worker = history.Held, p.exchange.Worker
	g.change(func() {
		a.Orphaned = a.Orphaned || a.Fault.IsLate()
		if !a.Lifted {
			a.held, a.Reached = mark, g.record.Add(mark).Seq
			g.flow.Open--
		}
	})
	if a.Fault.IsLate() {
		left = nil
		p.exchange.Cut()
	}
	for {
		select {
		case proceed := <-a.proceed:
			return proceed
		case <-g.ctx.Done():
			return false
		case <-left:
			left = nil
			g.record.Write(noteLeft)
			g.change(func() { a.Left = true })
		}
	}
}
