package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// draining is one wait for the actions and exchanges to end.
type draining struct {
	began time.Time
	// answered is how many attempts had been answered when it began.
	answered int
	// prompted says that the step may have set off work that no open action stands for.
	prompted, prodded bool
}

func (d *driver) beginDraining(prompted bool) *draining {
	return &draining{began: time.Now(), answered: d.gates.Look().Answered, prompted: prompted}
}

// drain waits until every action and exchange has ended. While a worker is held up, another may be waiting for it,
// so drain also returns once the others have done all that they will do.
func (d *driver) drain(prompted bool) {
	defer d.readAfterNews()
	wait := d.beginDraining(prompted)
	for range d.watch.looks() {
		// In this order, an action that has ended has no exchange that the view misses.
		running, view := d.calls.running(), d.gates.Look()
		d.endOverdue(slices.ContainsFunc(running, (*call).acts))
		d.outlastHangs(view.Hangs)
		switch {
		case !d.hindered(view):
			if d.drained(wait, running, view) {
				d.refuseUnread()
				return
			}
		case !d.rivalsDone(wait, running, view):
		case d.followHold():
			wait = d.beginDraining(prompted)
			d.record.Notify() // the then steps have changed things, so look again at once
		default:
			return
		}
	}
}

// hindered reports whether the harness keeps a worker from going on.
func (d *driver) hindered(view gate.View) bool {
	return d.surroundings.storeDown || view.Any(gate.Armed.Blocking) || d.workers.any(func(w *worker) bool { return w.paused })
}

// newlyHeld reports whether a request has reached a hold since a step last returned.
func (d *driver) newlyHeld(view gate.View) bool {
	return view.Any(func(a gate.Armed) bool { return a.Blocking() && a.Reached > d.holds.seen })
}

func (d *driver) snapshot(wait *draining, free int, view gate.View) rest.Actions {
	since := later(wait.began, view.Faulted)
	return rest.Actions{
		Free: free, Open: view.Open, Delayed: view.Delayed,
		Waiting: d.watch.since(since), Quiet: d.watch.since(later(since, d.record.Progressed())),
	}
}

// drained acts on the decision about a trial in which nobody is held up, and reports whether the wait is over.
func (d *driver) drained(wait *draining, running []*call, view gate.View) bool {
	actions := d.snapshot(wait, len(running), view)
	switch decision := d.limits.Unhindered(actions, wait.prodded); decision.Move {
	case rest.Wait:
		// An action that sleeps may be waiting to retry. The clean runs take their time, as they show the target's pace.
		if !d.clean && len(d.delivered()) > 0 && slices.ContainsFunc(running, (*call).acts) &&
			d.limits.Dozing(actions.Quiet) && d.maySkip() && d.calm() && d.step(d.limits.Timers) {
			d.record.Notify()
		}
		return false
	case rest.Prod:
		wait.prodded = true
		if d.relieve(decision.Reason) {
			wait.began = time.Now()
		}
		return false
	case rest.GiveUp:
		c := running[0]
		d.failOn(c.worker.Blame(fmt.Errorf("%s %s, on worker %s", c.what, decision.Reason, c.worker.Name)))
	case rest.GoOn:
		d.markWait(decision)
	}
	return true
}

// rivalsDone acts on the decision about a trial in which a worker is held up, and reports whether the wait is over.
func (d *driver) rivalsDone(wait *draining, running []*call, view gate.View) bool {
	waiting, blocked := d.lockWaits(view)
	free := slices.DeleteFunc(d.free(running, view), func(c *call) bool { return slices.Contains(blocked, c.worker.Name) })
	decision := d.limits.Hindered(rest.Rivals{
		Statements: max(0, view.Statements-waiting), Blocked: len(blocked) > 0,
		Actions: d.snapshot(wait, len(free), view), Answered: view.Answered - wait.answered, StoreDown: d.surroundings.storeDown,
		Unseen:   wait.prompted && d.run.Known.Background && !d.newlyHeld(view),
		Replying: slices.ContainsFunc(free, func(c *call) bool { return view.Holds(c.worker.Name) }),
	})
	if decision.Move == rest.Wait {
		return false
	}
	d.markWait(decision)
	d.calls.dropQuestions()
	for _, a := range view.All(gate.Armed.Blocking) {
		d.holds.seen = max(d.holds.seen, a.Reached)
	}
	if d.try.careful {
		d.freezeSenders()
	}
	return true
}

// free returns the actions that a step waits for while a worker is held up.
func (d *driver) free(running []*call, view gate.View) []*call {
	return slices.DeleteFunc(slices.Clone(running), func(c *call) bool {
		// A target that works in the background replies whatever becomes of its request, and a kill must not outrun that reply.
		held := view.Any(func(a gate.Armed) bool {
			awaited := !d.run.Known.Background || slices.Contains(d.run.Known.Awaited, a.Write)
			return awaited && a.Blocking() && a.Sender == c.worker.Name && c.began < a.Reached
		})
		return held || c.question || c.worker.paused || c.worker.frozen
	})
}

// relieve ends what a blocked action may rightly be waiting for, and reports whether there was any such thing:
// a late request, a lagging look-up, or the lease of a worker that was killed.
func (d *driver) relieve(why string) bool {
	late, lagging := d.gates.Look().Any(gate.Armed.Held), d.surroundings.lagging
	leased := d.workers.any(func(w *worker) bool { return w.killed }) && d.clock.leaseJump() > 0
	if !late && !lagging && !leased {
		return false
	}
	d.record.Mark(history.Waited, "", "%s, so what it may be waiting for is ended", why)
	d.releaseAll(func(a gate.Armed) bool { return a.Held() && a.Orphaned })
	d.lag(false)
	if leased {
		d.outlastLease()
	}
	return true
}
