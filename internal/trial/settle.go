package trial

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/target"
)

// settle ends the faults, and then does what a real caller and a real operator would, until the target has had
// every chance both to put things right and to do harm.
func (d *driver) settle() {
	if !d.going() {
		return
	}
	d.settling = true
	d.awaitRequest(d.due)
	d.endOutlasting()
	d.endFaults()
	d.restoreServices()
	d.record.Mark(history.Settling, "", "faults end")
	d.restoreStore()
	for _, w := range d.workers.all {
		d.resume(w)
	}
	d.releaseAll(gate.Armed.Blocking)
	d.surroundings.webhooksWithheld = false
	d.follow(false)
	if !d.clean {
		d.redeliver(false)
		d.outwaitInFlight()
		// A queue does not wait for cron, and running recover first would hide duplicates.
		d.redeliver(true)
	}

	d.releaseLate()
	d.learnServiceUse()
	d.awaitIdle()
	d.readEffects()
	d.lag(false)
	d.recover()
	d.outlastLocks()
	idle := d.finishWork()
	if d.awaitChildren() {
		idle = d.finishWork()
	}
	d.markIdle(idle)
	d.readOutcome(d.delivered())
	// That came first, since a day later the caller's session may be over, and old rows gone.
	if d.awaitLateRetries() {
		d.markIdle(d.finishWork())
		d.readOutcome(slices.DeleteFunc(d.delivered(), func(n int) bool { return d.confirmed(n) && !d.accepted(n) }))
	}
	if d.going() {
		d.record.Mark(history.Settled, "", "settled")
	}
}

// readOutcome reads the status of some operations, and the target's own effects.
func (d *driver) readOutcome(operations []int) {
	for _, n := range operations {
		d.lastStatus(n)
	}
	d.lastReadings()
}

// releaseLate lets the late requests commit, and sends the events so far. Their keys may have turned every redelivery away,
// so a target that has promised to finish gets one more.
func (d *driver) releaseLate() {
	late := d.gates.Look().Any(gate.Armed.Held)
	d.releaseAll(gate.Armed.Held)
	d.drain(false)
	d.sendWebhooks(plan.Due)
	if late && history.Promise(d.config.Promise).MustFinish() {
		d.redeliver(false)
	}
}

// outlastLocks lets the lease run out and tries once more, since a lock that was left behind may have turned every
// redelivery away. Where nothing was stopped or cut, only a target that has promised to finish needs that.
func (d *driver) outlastLocks() {
	mayBeLocked := history.Promise(d.config.Promise).MustFinish() || d.shows((*history.History).Interrupted)
	if !d.clean && mayBeLocked && d.clock.leaseJump() > 0 && slices.ContainsFunc(d.delivered(), d.owed) {
		d.outlastLease()
		d.redeliver(true)
	}
}

// redeliver reads the status of each operation that is not confirmed, and delivers it again if it still is not.
func (d *driver) redeliver(afterRecovery bool) {
	owed := slices.DeleteFunc(d.delivered(), func(n int) bool { return !d.owed(n) })
	if len(owed) > 0 && afterRecovery {
		d.sendWebhooks(plan.Due)
		d.recover()
	}
	for _, n := range owed {
		d.status(n, poll)
		if d.going() && d.owed(n) {
			d.deliver(d.spare(nil), n, d.revised(n))
		}
	}
}

// awaitIdle waits for the workers to go idle, for as long as they keep doing something.
func (d *driver) awaitIdle() {
	for p := range d.watch.polls() {
		if d.askIfIdle() || d.limits.Activity(p.work()).Move != rest.Wait {
			return
		}
		d.follow(false)
	}
}

// askIfIdle asks the idle action. Without one, the workers seem idle once they have been watched for a while.
// A job that is no longer queued may still be running or asleep, so their timers must set off nothing either.
func (d *driver) askIfIdle() bool {
	d.supervise()
	seems := !d.alive() || d.limits.Watched(d.watch.quiet())
	if d.config.Target.Idle != nil {
		seems = d.askIdle().Ending == target.Succeeded
	}
	return seems && (!d.alive() || !d.runTimers(d.limits.Timers))
}

// finishWork waits for accepted operations and queued work, and reports whether the workers were idle in the end.
func (d *driver) finishWork() (idle bool) {
	prods, prodded, sent := 0, false, d.gates.Look().Sent
	for p := range d.watch.polls() {
		d.drain(false)
		if p.acted = d.payNext() || d.sendNext(); p.acted {
			continue
		}
		idle = d.askIfIdle()
		accepted, skips := d.askIfWorking(), d.maySkip() && !d.ahead.restless
		if now := d.gates.Look().Sent; skips && now != sent && d.ahead.rounds <= mostRounds {
			prods, sent = 0, now
		}
		decision := d.limits.Settled(rest.Ending{
			Work: p.work(), Idle: idle, IdleStated: d.config.Target.Idle != nil, Accepted: accepted,
			Alive: d.alive(), Recovers: d.config.Target.Recover != nil, Prods: prods, Skips: skips, Prodded: prodded,
		})
		switch decision.Move {
		case rest.Wait:
		case rest.Prod:
			if !prodded {
				d.markWait(decision)
			}
			if d.prod(prods, skips); skips {
				p.began = time.Now()
			}
			prods, prodded, p.acted = prods+1, true, true
		case rest.GiveUp:
			d.record.Mark(history.Stalled, "", "%s", decision.Reason)
			return idle
		case rest.GoOn:
			d.markWait(decision)
			return idle
		}
	}
	return idle
}

// prod does what the passing of time and cron would do for work that stands still.
func (d *driver) prod(earlier int, skips bool) {
	switch {
	case skips:
		limit := d.horizon()
		if earlier == 0 { // so that recover gets its turn while the keys are young
			limit = min(limit, d.config.Lease()+time.Second)
		}
		if d.runTimers(limit) {
			return
		}
	case earlier < rest.TimeProds:
		d.outlastLease()
	default:
		d.watch.sleep(time.Second)
		d.recover()
		return
	}
	d.sendWebhooks(plan.Due)
	d.recover()
	if skips && d.alive() { // for the jobs that recover has queued
		d.ahead.quiet = 0
		d.runTimers(d.limits.Timers)
	}
	d.record.Progress()
}

// awaitChildren waits for the processes that commands have left running, and reports whether there were any.
// A target whose clean run left one may never be without.
func (d *driver) awaitChildren() bool {
	if d.clean || d.run.Known.LeavesChildren || !d.going() || !d.workers.haveChildren() {
		return false
	}
	d.record.Mark(history.Waited, "", "a command has left a process running, which is awaited")
	for p := range d.watch.polls() {
		d.hurry()
		decision := d.limits.Children(d.workers.haveChildren(), p.work().Waiting)
		if decision.Move == rest.GiveUp {
			d.record.Mark(history.Doubt, "", "%s", decision.Reason)
		}
		if decision.Move != rest.Wait {
			break
		}
	}
	return true
}

func (d *driver) markIdle(idle bool) {
	switch action := d.config.Target.Idle; {
	case !d.going():
	case action != nil && idle:
		d.record.Mark(history.Idle, "", "no work is left")
	case !d.clean && d.shows(func(h *history.History) bool { return h.Marked(history.Stalled) }):
	case action != nil:
		reply := d.askIdle()
		text := fmt.Sprintf("(%s) did not succeed within %s (timeouts.settle), so work may still be to come; it gave %s: %s",
			action, d.config.Timeouts.Settle, reply.How, redact.Clip(d.secrets.Text(reply.Output), 300))
		if d.clean {
			d.failOn(errors.New("idle " + text))
			return
		}
		d.record.Mark(history.Doubt, "", "Idle %s", text)
	case d.config.Target.LongLived() && d.clock.skipped > 0:
		d.record.Mark(history.Watched, "", "nothing more was sent when the workers' timers ran out")
	case d.config.Target.LongLived():
		d.record.Mark(history.Watched, "", "watched for %s without a write; set target.idle to be sure that no work is scheduled",
			d.watch.quiet().Lived.Round(100*time.Millisecond))
	}
}

// lastStatus reads an operation's status, and again if the action fails, as that leaves the trial inconclusive.
func (d *driver) lastStatus(n int) {
	if action := d.config.Target.Status; action != nil && d.going() {
		if names := d.uncaptured(action, n); len(names) > 0 {
			d.markUnasked(n, names)
			return
		}
	}
	const tries = 3
	for range tries {
		d.status(n, keep)
		if !d.shows(func(h *history.History) bool { return h.LastStatus(n).Failed }) {
			return
		}
	}
}
