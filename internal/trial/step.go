package trial

import (
	"cmp"
	"errors"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Do takes one step, adds it to the trial's plan, and returns when the trial is at rest.
func (t *Trial) Do(s plan.Step) {
	if t.outcome != nil {
		t.outcome.Reason, t.outcome.Verdict = errAfterSettling.Error(), worse(t.outcome.Verdict)
		return
	}
	if err := t.order.Admit(s); err != nil {
		t.fail(err)
		return
	}
	t.plan.Steps = append(t.plan.Steps, s)
	if s.Add != "" { // even in a trial that has failed, so that the operation can be asked for
		t.addOperation(s.Add, max(s.Operation, 1))
	}
	t.take(s, nil)
}

// Follow takes every step of a plan.
func (t *Trial) Follow(p *plan.Plan) {
	for _, step := range p.Steps {
		t.Do(step)
	}
}

// Holds returns how many hold steps have been taken, which is the number of the latest.
func (t *Trial) Holds() int { return t.order.Holds() }

var errAfterSettling = errors.New("a step was taken after the trial had settled")

// take carries out a step. Under a hold's then, sender is the worker whose request is held.
func (t *Trial) take(s plan.Step, sender *member) {
	if err := t.run.Admit(s); err != nil {
		t.fail(err)
	}
	var m *member
	if name := s.Worker(); name != "" && t.going() {
		m = t.resolve(name, sender)
	}
	if !t.going() {
		return
	}
	op := max(s.Operation, 1)
	switch {
	case s.Fault != "" || s.Hold != "":
		t.arm(s)
	case s.Await != 0:
		t.await(t.holds[s.Await-1])
	case s.Release != 0 || s.Drop != 0:
		t.lift(t.holds[cmp.Or(s.Release, s.Drop)-1], s.Release != 0)
		t.rest(true)
	case s.Deliver != "":
		t.deliver(m, op, s.Changed)
	case s.Retry != "":
		t.retry(m, op)
	case s.Kill != "":
		t.kill(m)
	case s.Terminate != "":
		t.terminate(m)
	case s.Pause != "":
		t.pause(m)
	case s.Resume != "":
		t.resume(m)
		t.rest(true)
	case s.Advance != 0:
		t.advance(time.Duration(s.Advance))
	case s.Webhooks != "":
		t.sendWebhooks(s.Webhooks)
	case s.Do != "":
		t.act(s.Do, op)
	}
}

func (t *Trial) act(action plan.Action, op int) {
	switch action {
	case plan.Status:
		t.status(op, keep)
	case plan.Review:
		t.status(op, review)
	case plan.Recover:
		t.recover()
		t.rest(true)
	case plan.Lag:
		t.locked(func() { t.lagging = true })
		t.mark(history.Noted, "", "look-ups lag from here on")
	case plan.Crowd:
		for _, d := range t.destinations {
			d.Crowd()
		}
		t.mark(history.Crowded, "", "other people's objects fill the lists")
	case plan.NewConnections:
		t.locked(func() { t.newConnections = true })
	case plan.CutStore:
		t.site.Database.Cut()
		t.locked(func() { t.storeDown = true })
		t.mark(history.StoreDown, "", "the database is cut off")
	case plan.RestoreStore:
		t.restoreStore()
		t.rest(true)
	}
}

func (t *Trial) restoreStore() {
	if view(t, func() bool { return t.storeDown }) {
		t.site.Database.Restore()
		t.locked(func() { t.storeDown, t.stirred = false, time.Now() })
		t.mark(history.StoreUp, "", "the database is back")
	}
}
