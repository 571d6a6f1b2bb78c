package trial

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// follow is drain, and then follows what the target does in the background for the operations that it has accepted.
func (d *driver) follow(prompted bool) {
	cron := prompted && d.run.Known.NeedsRecover
	for p := range d.watch.polls() {
		d.drain(prompted)
		prompted, p.acted = false, true
		if d.hindered(d.gates.Look()) {
			if d.newlyHeld(d.gates.Look()) { // just now, after drain had returned
				continue
			}
			return
		}
		if d.payNext() {
			continue
		}
		if d.down() {
			break
		}
		if d.sendNext() {
			continue
		}
		working := d.askIfWorking()
		if d.hindered(d.gates.Look()) || d.payNext() { // a status may have shown what to pay
			continue
		}
		if !working {
			break
		}
		if cron {
			cron = false
			d.recover()
			continue
		}
		if len(d.outlasting()) > 0 {
			return // with the fault in force
		}
		d.supervise()
		if d.alive() && d.due() && d.hurry() {
			continue
		}
		if !d.alive() || d.outwaited(p) {
			break
		}
		p.acted = false
	}
	d.endLasting()
}

// down reports whether every worker has been killed. It is then for the next step to start one, not for the
// harness's own questions: that step may be to let time pass.
func (d *driver) down() bool {
	return !d.settling && len(d.delivered()) > 0 && !d.workers.any(func(w *worker) bool { return !w.isSetup() && !w.killed })
}

// askIfWorking asks whether the target is still at an operation that it accepted.
// Without a status action, the operation's effects or the idle action have to tell.
func (d *driver) askIfWorking() bool {
	return slices.ContainsFunc(d.delivered(), func(n int) bool {
		switch {
		case !d.accepted(n), d.awaitsNews(n):
			return false
		case d.config.Target.Status != nil:
			d.status(n, poll)
			return d.accepted(n) && !d.misread(n)
		}
		d.readEffects()
		if d.shows(func(h *history.History) bool { return attribute.Complete(h, n) }) {
			return false
		}
		return d.config.Target.Idle == nil || !d.askIfIdle()
	})
}

// misread reports whether the clean run's status is of no use though the write has long been made:
// waiting longer would only put off the message about a wrong path.
func (d *driver) misread(n int) bool {
	return d.clean && d.watch.quiet().Lived > d.limits.Patience() &&
		d.shows(func(h *history.History) bool { return len(h.Effects) > 0 && h.LastStatus(n).Inferred })
}

// outwaited reports whether there is no more reason to wait for background work before the next step, and marks why.
func (d *driver) outwaited(p *poller) bool {
	expecting := d.due() || d.gates.Look().Any(lastsOnWrites) || !d.surroundings.unreachable.IsZero()
	decision := d.limits.Accepted(p.work(), expecting, d.surroundings.webhooksWithheld)
	if decision.Move != rest.Wait {
		d.markWait(decision)
	}
	return decision.Move != rest.Wait
}
