package trial

import (
	"net/http"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// pass takes a request through the destination's three gates.
func (x *exchange) pass(d *destination) {
	if !x.gate(x.step.Hold == plan.BeforeKey || x.step.Fault == plan.Late, "before it takes its key") {
		x.drop(history.Dropped)
		return
	}
	var executes bool
	x.t.locked(func() { executes = x.Begin(x.t.lagging) })
	if executes {
		if !x.gate(x.step.Hold == plan.AfterKey || x.step.Fault == plan.LateWithKey, "with its key, before the commit") {
			x.Abandon()
			x.drop(history.Dropped)
			return
		}
		x.commit(d)
	}
	x.t.locked(func() { x.request().Outcome = x.Outcome() })
	// A replay or a conflict has no commit to wait before, so it waits here.
	if !x.gate(x.step.Hold == plan.AfterCommit || (x.step.Hold == plan.AfterKey && !executes), "before its response") {
		x.drop(x.Outcome())
		return
	}
	x.respond()
}

// commit holds the lock across the commit, so that the history has effects in the order in which they happened.
func (x *exchange) commit(d *destination) {
	t := x.t
	t.locked(func() {
		commit := x.Commit
		switch x.step.Fault {
		case plan.Decline:
			x.Decline()
			return
		case plan.Error:
			commit = x.CommitAndFail
		}
		effects := commit()
		if len(effects) == 0 {
			return
		}
		effect := effects[0]
		effect.N, effect.Request, effect.At = len(t.history.Effects)+1, x.n, t.moment()
		t.history.Effects = append(t.history.Effects, effect)
		if t.config.Target.Webhook != "" && d.contract.SendsWebhooks() {
			for _, event := range x.Events() {
				t.letters = append(t.letters, &letter{event: event, effect: effect.N})
			}
		}
	})
}

// gate holds the request if it is to be held here, and reports whether it may go on.
func (x *exchange) gate(here bool, where string) bool {
	if !here {
		return true
	}
	t, trap, late := x.t, x.trap, x.step.Fault != ""
	if late {
		t.locked(func() {
			t.markLocked(history.Mark{Kind: history.Cut, Worker: trap.sender.Name, Request: x.n, Text: "cut off; the request lives on"})
			x.request().Lost = true
		})
	}
	t.locked(func() {
		if trap.orphaned = trap.orphaned || late; !trap.lifted {
			t.markLocked(history.Mark{Kind: history.Held, Worker: trap.sender.Name, Request: x.n, Text: "held " + where})
			trap.reached = t.seq
			t.open--
		}
	})
	if late {
		x.lose(wire.Loss{Reset: true}, history.Response{Status: http.StatusOK})
	}
	select {
	case release := <-trap.verdict:
		return release
	case <-t.ctx.Done():
		return false
	}
}

// request needs the lock.
func (x *exchange) request() *history.Request { return x.t.history.Request(x.n) }
