package trial

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/target"
)

// patience is how long nothing must happen before the harness stops waiting for background work and moves on.
// Settling still gives such work until timeouts.settle.
func (t *Trial) patience() time.Duration {
	return 3*time.Duration(t.config.Timeouts.Watch) + 2*t.run.Baseline.Lead
}

// rest is drain, and then follows what the target does in the background for the operations that it has accepted.
func (t *Trial) rest(prompted bool) {
	cron := prompted && t.run.Baseline.NeedsRecover
	for p := newPoller(t); t.going(); prompted = false {
		if t.drain(prompted); t.scene().contended {
			return
		}
		if t.down() {
			break
		}
		if t.sendNext() {
			continue
		}
		if !t.working() {
			break
		}
		if cron {
			cron = false
			t.recover()
		} else if !t.supervise() || p.overdue() || t.outwaited() {
			break
		} else {
			p.sleep()
		}
	}
	t.endLasting()
}

// down reports whether every worker has been killed. It is then for the next step to start one, not for the
// harness's own questions: that step may be to let time pass.
func (t *Trial) down() bool {
	return !t.settling && len(t.delivered()) > 0 &&
		!slices.ContainsFunc(t.members, func(m *member) bool { return m.Name != setupWorker && !m.killed })
}

// accepted reports whether the target has taken an operation on, and has not said since how it ended. It needs the lock.
func (t *Trial) accepted(n int) bool {
	reply, last := t.history.LastReply(n), t.history.LastClaim(n)
	// HTTP 200 or a tool result may only mean "taken"; whether it does, the clean run shows.
	background := t.run.Baseline.Background || (t.clean && t.config.Target.LongLived())
	taken := reply.State == history.Pending || (reply.State == history.Confirmed && reply.Inferred && background)
	return taken && (last.At == reply.At || last.State == history.Pending || last.Inferred)
}

// working asks whether the target is still at an operation that it accepted.
// Without a status action, the operation's effects or the idle action have to tell.
func (t *Trial) working() bool {
	return slices.ContainsFunc(t.delivered(), func(n int) bool {
		accepted := func() bool { return view(t, func() bool { return t.accepted(n) }) }
		switch {
		case !accepted():
			return false
		case t.config.Target.Status != nil:
			t.status(n, poll)
			return accepted() && !t.misread(n)
		case view(t, func() bool { return check.Complete(&t.history, n) }):
			return false
		}
		return t.config.Target.Idle == nil || t.askIdle().Ending != target.Succeeded
	})
}

// misread reports whether the clean run's status is of no use though the write has long been made:
// waiting longer would only put off the message about a wrong path.
func (t *Trial) misread(n int) bool {
	return t.clean && t.quiet() > t.patience() &&
		view(t, func() bool { return len(t.history.Effects) > 0 && t.history.LastStatus(n).Inferred })
}

// outwaited reports whether there is no more reason to wait for background work before the next step.
func (t *Trial) outwaited() bool {
	expecting := view(t, func() bool {
		return slices.ContainsFunc(t.traps, func(trap *trap) bool {
			t.expire(trap)
			return !trap.spent && !trap.Lookups && (trap.missed() || trap.hits > 0)
		})
	})
	// Keys are to expire while the outcome is unknown, so retries are not followed until one gets through.
	expiring := t.label.Expires && t.clock.epoch == 0 && view(t, func() bool {
		return slices.ContainsFunc(t.traps, func(trap *trap) bool {
			return !trap.spent && trap.Fault == plan.Reset && trap.hits > 0 && (trap.hits > 1 || time.Since(trap.firstHit) > time.Second)
		})
	})
	switch {
	case expiring:
		return true
	case expecting:
		return false
	case t.withheld:
		return t.quiet() > t.patience()/3
	}
	return t.quiet() > t.patience()
}

// await waits for a request to reach a hold. If none does, the hold is taken away, and the trial is in doubt.
func (t *Trial) await(hold *trap) {
	t.locked(func() { hold.needed = true })
	t.awaitTraps(func(trap *trap) bool { return trap == hold && trap.reached == 0 })
	if view(t, func() bool { return hold.reached == 0 }) {
		t.lift(hold, true)
	}
}

// awaitTraps waits while a long-lived worker may yet send the request that a trap is waiting for.
func (t *Trial) awaitTraps(waiting func(*trap) bool) {
	pending := func() bool {
		return view(t, func() bool {
			return slices.ContainsFunc(t.traps, func(trap *trap) bool { return !trap.lifted && waiting(trap) })
		})
	}
	if !pending() {
		return
	}
	for p := newPoller(t); t.going() && pending() && t.quiet() < t.patience() && !p.overdue() && t.supervise(); {
		p.sleep()
	}
	t.rest(false)
}

// poller paces questions to the target: soon after something has happened, and ever more rarely after that.
type poller struct {
	t     *Trial
	began time.Time
	pause time.Duration
}

func newPoller(t *Trial) *poller { return &poller{t: t, began: time.Now()} }

func (p *poller) overdue() bool {
	return time.Since(p.began) > time.Duration(p.t.config.Timeouts.Settle)
}

func (p *poller) sleep() {
	p.pause = min(max(2*p.pause, 5*time.Millisecond), 250*time.Millisecond)
	for began := time.Now(); p.t.going() && time.Since(began) < p.pause; p.t.wait(p.pause - time.Since(began)) {
		if p.t.quiet() < time.Since(began) {
			p.pause = 0
		}
	}
}
