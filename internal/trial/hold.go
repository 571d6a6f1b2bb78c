package trial

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// holds is what the driver knows of the plan's holds. The gates know the rest.
type holds struct {
	// ids has the gates' ID for each hold of the plan.
	ids []int
	// awaited and followed list the IDs of those that a step waited for, and whose then steps have been taken.
	awaited, followed []int
	// seen is the seq of the last arrival at a hold that a step has returned on.
	seen int
	// sender is the worker that plan.Sender stands for.
	sender *worker
}

func (d *driver) arm(s plan.Step) {
	id := d.gates.Arm(s)
	if s.Hold != "" {
		d.holds.ids = append(d.holds.ids, id)
	}
}

func (d *driver) armed(id int) gate.Armed { return d.gates.Look().Armed[id] }

// senderOf returns the worker whose request reached a hold, or nil. One that was not traced is setup's, even without a setup.
func (d *driver) senderOf(hold gate.Armed) *worker {
	if hold.Sender == history.SetupWorker {
		return d.worker(hold.Sender)
	}
	return d.workers.named(hold.Sender)
}

// await waits for a request to reach a hold. If none does, the hold is taken away.
func (d *driver) await(id int) {
	d.holds.awaited = append(d.holds.awaited, id)
	d.awaitRequest(func() bool { return d.armed(id).Reached == 0 && !d.armed(id).Lifted })
	if d.armed(id).Reached > d.holds.seen {
		d.drain(false)
	}
	hold := d.armed(id)
	d.holds.sender = d.senderOf(hold)
	if hold.Reached == 0 {
		d.gates.Release(id)
	}
}

// awaitRequest waits while a request is due, and a worker may yet send it.
func (d *driver) awaitRequest(due func() bool) {
	if !due() {
		return
	}
	for p := range d.watch.polls() {
		if !due() {
			break
		}
		d.supervise()
		if p.acted = d.alive() && d.hurry(); p.acted {
			continue
		}
		if !d.alive() || d.limits.Activity(p.work()).Move != rest.Wait {
			break
		}
	}
	d.follow(false)
}

// lift releases or drops a held request.
func (d *driver) lift(id int, release bool) {
	if hold := d.armed(id); hold.Long && hold.Blocking() {
		d.outwaitRivals(hold)
	}
	sender := d.workers.named(d.armed(id).Sender)
	if release {
		d.gates.Release(id)
	} else {
		d.gates.Drop(id)
	}
	if sender != nil {
		d.thaw(sender)
	}
}

// releaseAll releases the held requests that match.
func (d *driver) releaseAll(match func(gate.Armed) bool) {
	for _, a := range d.gates.Look().All(match) {
		d.lift(a.ID, true)
	}
}

// outwaitRivals keeps a long hold for as long as a rival may yet tire of waiting. Without a rival, it is kept for
// the sender itself.
func (d *driver) outwaitRivals(hold gate.Armed) {
	alone := d.calls.prompted.Before(hold.FirstHit)
	for range d.watch.looks() {
		running, view := d.calls.running(), d.gates.Look()
		working := len(d.free(running, view)) > 0 || view.Open > 0 || d.run.Known.Background || (alone && len(running) > 0)
		waiting := 0
		if view.Statements > 0 {
			waiting, _ = d.lockWaits(view)
		}
		s := rest.Holding{Since: d.watch.since(later(hold.FirstHit, d.calls.prompted)), Working: working, Left: view.Armed[hold.ID].Left, InStore: waiting > 0}
		switch decision := d.limits.LongHold(s); decision.Move {
		case rest.Wait:
		case rest.Prod:
			d.tick()
		case rest.GoOn, rest.GiveUp:
			if d.markWait(decision); s.InStore && s.Since.Lived < d.limits.Hang {
				d.record.Mark(history.RealTimer, "", "A long hold ended while a worker was waiting for a lock in its database. The server's own lock "+
					"timeout keeps to real time, and was given %s. If yours is longer, set timeouts.hang above it.", d.limits.Delay)
			}
			return
		}
	}
}

// followHold takes the then steps of a hold that has been reached, lifts it, and reports whether there was one.
func (d *driver) followHold() bool {
	due := d.gates.Look().All(func(a gate.Armed) bool {
		return a.Then != nil && a.Held() && !slices.Contains(d.holds.followed, a.ID)
	})
	if len(due) == 0 {
		return false
	}
	hold, earlier := due[0], d.holds.sender
	d.holds.followed = append(d.holds.followed, hold.ID)
	d.holds.sender = d.senderOf(hold)
	for _, step := range hold.Then {
		d.take(step)
	}
	d.holds.sender = earlier
	// The request of a worker that was killed goes no further: one that outlives its sender is a late request.
	d.lift(hold.ID, !d.armed(hold.ID).Orphaned)
	return true
}

// markWait records why a wait for other workers ended. Giving up on them misses the story's moment.
func (d *driver) markWait(decision rest.Decision) {
	switch {
	case decision.Move == rest.GiveUp:
		d.record.Mark(history.Missed, "", "While a request was held, %s.", decision.Reason)
	case decision.Reason != "":
		d.record.Mark(history.Waited, "", "%s", decision.Reason)
	}
}
