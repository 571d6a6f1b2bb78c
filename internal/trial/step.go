package trial

import (
	"cmp"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// take carries out a step, and returns when the trial is at rest.
func (d *driver) take(s plan.Step) {
	op := max(s.Operation, 1)
	if s.Add != "" { // even in a trial that has failed, so that the operation can be asked for
		d.addOperation(s.Add, op)
	}
	d.failOn(d.run.Admit(s))
	d.prepareBefore(s)
	// A fault that outlasted the step before stays in force while time passes, and then ends.
	if s.Advance == 0 && d.endOutlasting() {
		d.follow(false)
	}
	switch {
	case !d.going():
	case s.Selects():
		d.arm(s)
	case s.Fault.StopsConnections():
		d.disconnect(s.Fault)
	case s.Await != 0:
		d.await(d.holds.ids[s.Await-1])
	case s.Release != 0 || s.Drop != 0:
		d.lift(d.holds.ids[cmp.Or(s.Release, s.Drop)-1], s.Release != 0)
		d.follow(true)
	case s.With != nil:
		d.race(s, *s.With)
	case s.Worker() != "":
		d.direct(d.resolve(s.Worker()), s, op)
	case s.Advance != 0:
		d.advanceWithinHorizon(time.Duration(s.Advance))
		d.endOutlasting()
	case s.Webhooks != "":
		d.noteFewEvents(s.Webhooks)
		d.sendWebhooks(s.Webhooks)
	case s.BreaksService():
		d.breakService(s)
	case s.Do != "":
		d.act(s.Do, op)
	}
	if !s.Selects() && s.Add == "" {
		d.readEffects()
	}
}

// direct carries out a step that names a worker. That is nil for the sender of a request that never came.
func (d *driver) direct(w *worker, s plan.Step, op int) {
	if w == nil {
		return
	}
	if s.Kill == "" && s.Pause == "" { // or its client could give up in the moment before that signal
		d.thaw(w)
	}
	switch {
	case s.Start != "":
		d.ready(w)
		d.drain(true)
	case s.Lose != "":
		d.deliverAndLose(w, op, s.Changed, s.Lose)
	// On a further try, a delivery beside the worker's own held request must not outlast that request's client again.
	case s.Enqueue, s.Deliver != "" && d.try.careful && d.gates.Look().Holds(w.Name):
		d.enqueue(w, op, s.Changed)
	case s.Deliver != "":
		d.deliver(w, op, s.Changed)
	case s.Retry != "":
		d.retry(w, op)
	case s.Kill != "":
		d.noteNotOvertaken(w)
		d.kill(w)
	case s.Terminate != "":
		d.terminate(w)
	case s.Pause != "":
		d.pause(w)
	case s.Resume != "":
		d.resume(w)
		d.follow(true)
	}
}

func (d *driver) act(action plan.Action, op int) {
	switch action {
	case plan.Status:
		d.status(op, keep)
	case plan.Review:
		d.status(op, review)
	case plan.Recover:
		d.recover()
		d.follow(true)
	case plan.Lag:
		d.lag(true)
		d.record.Mark(history.Noted, "", "look-ups lag from here on")
		if !slices.ContainsFunc(d.config.Contracts, func(c *fake.Contract) bool { return c.Lag() > 0 }) {
			d.record.Mark(history.CutShort, "", "The lag changed nothing: no look-up of these destinations may lag.")
		}
	case plan.Outwait:
		d.outwait()
	case plan.Crowd:
		for _, p := range peersAs[peer.Searchable](d) {
			p.Crowd()
		}
		d.record.Mark(history.Crowded, "", "other people's objects fill the lists")
	case plan.NewConnections:
		for _, p := range peersAs[peer.Remote](d) {
			p.NewConnections()
		}
	case plan.CutStore:
		d.cutStore()
	case plan.ReadOnlyStore:
		d.refuseStoreWrites()
	case plan.RestoreStore:
		d.restoreStore()
		d.follow(true)
	}
}
