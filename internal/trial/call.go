package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/target"
)

// call is an action that a worker has not yet finished.
type call struct {
	member   *member
	what     string
	delivery int
	seq      int
	cancel   context.CancelFunc
}

// launch starts an action. Ended runs under the lock.
func (t *Trial) launch(c *call, perform func(context.Context) target.Reply, ended func(target.Reply)) {
	ctx, cancel := context.WithCancel(t.ctx)
	t.locked(func() {
		c.seq, c.cancel = t.seq, cancel
		t.calls = append(t.calls, c)
	})
	t.actions.Go(func() {
		defer cancel()
		reply := perform(ctx)
		t.locked(func() {
			t.calls = slices.DeleteFunc(t.calls, func(other *call) bool { return other == c })
			if reply.Err != nil && ctx.Err() == nil {
				t.failLocked(c.member.Blame(fmt.Errorf("%s: %w", c.what, reply.Err)))
			}
			if t.ctx.Err() == nil {
				ended(reply)
			}
		})
	})
}

func (t *Trial) setup() {
	if t.config.Target.Setup == "" || !t.going() {
		return
	}
	m, action := t.member(setupWorker), &config.Action{Command: t.config.Target.Setup}
	t.launch(&call{member: m, what: "setup"},
		func(ctx context.Context) target.Reply { return m.Perform(ctx, action, nil) },
		func(reply target.Reply) {
			if reply.Ending != target.Succeeded {
				t.failLocked(m.Blame(fmt.Errorf("setup (%s) failed with %s", action, reply.How)))
			}
		})
	t.drain(false)
}

func (t *Trial) deliver(m *member, n int, changed bool) {
	if !t.ready(m) {
		return
	}
	c := &call{member: m, what: "deliver"}
	var variables config.Variables
	t.locked(func() {
		op := t.history.Operation(n)
		params := op.Params
		if changed {
			params = t.changedParams(op)
		}
		variables, c.delivery = target.OperationVariables(*op, params), len(t.history.Deliveries)+1
		variables["DRILL_DELIVERY"] = "delivery-" + t.token(12)
		t.history.Deliveries = append(t.history.Deliveries,
			history.Delivery{N: c.delivery, Operation: n, Worker: m.Name, Changed: changed, Began: t.moment()})
	})
	t.launch(c,
		func(ctx context.Context) target.Reply { return m.Perform(ctx, t.config.Target.Deliver, variables) },
		func(reply target.Reply) {
			claim, err := target.ReadReply(&t.config.Target, reply)
			claim.Delivery = c.delivery
			t.record(m, n, claim, err)
			t.history.Delivery(c.delivery).Ended, t.stirred = t.history.Claims[len(t.history.Claims)-1].At, time.Now()
		})
	t.rest(true)
}

// retry hands the operation to a worker as a real caller would: not once it is confirmed, and not while the
// target has accepted it. The worker is started either way, so that it can take over.
func (t *Trial) retry(m *member, n int) {
	if t.owed(n) {
		t.deliver(m, n, false)
	} else if t.ready(m) {
		t.rest(true)
	}
}

// owed reports whether a caller would deliver the operation again.
func (t *Trial) owed(n int) bool {
	return view(t, func() bool { return t.history.LastClaim(n).State != history.Confirmed && !t.accepted(n) })
}

// reading says why a status is read.
type reading int

const (
	poll   reading = iota // recorded only if it says something new
	keep                  // always recorded
	review                // recorded as an operator's view
)

func (t *Trial) status(n int, why reading) {
	action := t.config.Target.Status
	if action == nil || !t.going() {
		return
	}
	m, op := t.spare(nil), t.Operation(n)
	if !t.ready(m) {
		return
	}
	t.launch(&call{member: m, what: "status"},
		func(ctx context.Context) target.Reply {
			return m.Perform(ctx, action, target.OperationVariables(op, op.Params))
		},
		func(reply target.Reply) {
			claim, err := target.ReadStatus(&t.config.Target, reply)
			claim.Review = why == review
			last := t.history.Latest(n, func(history.Claim) bool { return true })
			if why != poll || !last.IsStatus() || last.State != claim.State || last.Receipt != claim.Receipt {
				t.record(m, n, claim, err)
			}
		})
	t.drain(false)
}

// record needs the lock. Unread is about a state that has no meaning.
func (t *Trial) record(m *member, n int, claim history.Claim, unread error) {
	claim.Operation, claim.Worker, claim.At = n, m.Name, t.moment()
	t.history.Claims = append(t.history.Claims, claim)
	switch t.unread[n] = unread; {
	case unread != nil && t.clean:
		t.failLocked(unread)
	case unread != nil:
		t.markLocked(history.Mark{Kind: history.Noted, Worker: m.Name, Text: unread.Error()})
	}
}

func (t *Trial) recover() {
	action := t.config.Target.Recover
	if action == nil || !t.going() {
		return
	}
	m := t.spare(nil)
	if !t.ready(m) {
		return
	}
	t.mark(history.Recovered, m.Name, "recover runs")
	t.launch(&call{member: m, what: "recover"},
		func(ctx context.Context) target.Reply { return m.Perform(ctx, action, nil) },
		func(reply target.Reply) {
			if t.run.Baseline.Background { // it may have queued work
				t.stirred = time.Now()
			}
			switch {
			case reply.Ending == target.Succeeded || reply.Ending == target.Accepted:
			case t.clean && reply.Status/100 == 4:
				t.failLocked(m.Blame(fmt.Errorf("recover (%s) gave %s in the clean run", action, reply.How)))
			default:
				t.markLocked(history.Mark{Kind: history.Noted, Worker: m.Name, Text: "recover ended with " + reply.How})
				if t.clean {
					t.recoverFailure = reply.How
				}
			}
		})
	t.drain(false)
}

// askIdle runs the idle action, and returns its reply.
func (t *Trial) askIdle() target.Reply {
	var answer target.Reply
	if m := t.spare(nil); t.ready(m) {
		t.launch(&call{member: m, what: "idle"}, m.Idle, func(reply target.Reply) { answer = reply })
		t.drain(false)
	}
	return view(t, func() target.Reply { return answer })
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
