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
	d.learnServiceUse()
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
	for _, n := range d.delivered() {
		d.lastStatus(n)
	}
	d.lastReadings()
	if d.going() {
		d.record.Mark(history.Settled, "", "settled")
	}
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

// askIfIdle asks the idle action. Without one, the workers are idle once they have been watched for a while.
func (d *driver) askIfIdle() bool {
	d.supervise()
	if d.config.Target.Idle != nil {
		return d.askIdle().Ending == target.Succeeded
	}
	return !d.alive() || d.limits.Watched(d.watch.quiet())
}

// finishWork waits for accepted operations and queued work, and reports whether the workers were idle in the end.
func (d *driver) finishWork() (idle bool) {
	prods := 0
	for p := range d.watch.polls() {
		d.drain(false)
		if p.acted = d.payNext() || d.sendNext(); p.acted {
			continue
		}
		idle = d.askIfIdle()
		accepted := d.askIfWorking()
		decision := d.limits.Settled(rest.Ending{
			Work: p.work(), Idle: idle, IdleStated: d.config.Target.Idle != nil, Accepted: accepted,
			Alive: d.alive(), Recovers: d.config.Target.Recover != nil, Prods: prods,
		})
		switch decision.Move {
		case rest.Wait:
		case rest.Prod:
			d.markWait(decision)
			d.prod(prods)
			prods, p.acted = prods+1, true
		case rest.GoOn, rest.GiveUp:
			d.markWait(decision)
			return idle
		}
	}
	return idle
}

// prod does what cron and the passing of time would do for work that stands still.
func (d *driver) prod(earlier int) {
	if earlier >= rest.LeaseProds {
		d.watch.sleep(time.Second)
		d.recover()
		return
	}
	d.outlastLease()
	d.sendWebhooks(plan.Due)
	d.recover()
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
	case action != nil:
		reply := d.askIdle()
		text := fmt.Sprintf("(%s) did not succeed within %s (timeouts.settle), so work may still be to come; it gave %s: %s",
			action, d.config.Timeouts.Settle, reply.How, redact.Clip(d.secrets.Text(reply.Output), 300))
		if d.clean {
			d.failOn(errors.New("idle " + text))
			return
		}
		d.record.Mark(history.Doubt, "", "Idle %s", text)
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
