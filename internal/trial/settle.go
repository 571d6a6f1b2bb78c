package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/target"
)

// settle ends the faults, and then does what a real caller and a real operator would, until the target has had
// every chance both to put things right and to do harm.
func (t *Trial) settle() {
	t.settling = true
	t.awaitTraps((*trap).missed)
	t.endFaults()
	t.mark(history.Settling, "", "faults end")
	t.restoreStore()
	for _, m := range t.members {
		t.resume(m)
	}
	t.liftAll((*trap).blocking)
	t.withheld = false
	t.rest(false)
	if !t.clean {
		t.redeliver(false)
		// A queue does not wait for cron, and running recover first would hide duplicates.
		t.redeliver(true)
	}

	t.liftAll(func(*trap) bool { return true })
	t.sendWebhooks(plan.Due)
	t.awaitIdle()
	t.locked(func() { t.lagging = false })
	t.recover()
	t.finishWork()
	for _, n := range t.delivered() {
		t.status(n, keep)
		t.locked(func() {
			// The word may mean "failed" or "done": a pass that rests on reading it as unknown would be worthless.
			if unread := t.unread[n]; unread != nil {
				t.doubt = sentence(unread.Error())
			}
		})
	}
	if t.going() {
		t.mark(history.Settled, "", "settled")
	}
}

// redeliver reads the status of each operation that is not confirmed, and delivers it again if it still is not.
func (t *Trial) redeliver(afterRecovery bool) {
	owed := slices.DeleteFunc(t.delivered(), func(n int) bool { return !t.owed(n) })
	if len(owed) > 0 && afterRecovery {
		t.sendWebhooks(plan.Due)
		t.recover()
	}
	for _, n := range owed {
		if t.status(n, poll); t.going() && t.owed(n) {
			t.deliver(t.spare(nil), n, false)
		}
	}
}

// awaitIdle waits for the workers to go idle, for as long as they keep doing something.
func (t *Trial) awaitIdle() {
	for p := newPoller(t); t.going() && !t.idle() && !p.overdue() && t.quiet() < t.patience(); p.sleep() {
		t.rest(false)
	}
}

// idle asks the idle action. Without one, the workers are idle once they have been watched for a while.
func (t *Trial) idle() bool {
	alive := t.supervise()
	if t.config.Target.Idle != nil {
		return t.askIdle().Ending == target.Succeeded
	}
	return !alive || t.quiet() >= time.Duration(t.config.Timeouts.Watch)
}

// finishWork waits for accepted operations and queued work. Work that stands still may be waiting for a lease to
// run out or for cron, so recover is run again and again, and the first two times the clock is moved as well.
func (t *Trial) finishWork() {
	const prods = 2
	idle, prodded := false, 0
	for p := newPoller(t); t.going(); {
		if t.drain(false); t.sendNext() {
			continue
		}
		idle = t.idle()
		if working := t.working(); (idle && !working) || p.overdue() {
			break
		}
		alive := t.supervise()
		if alive && t.quiet() < t.patience() {
			p.sleep()
			continue
		}
		switch {
		case prodded < prods:
			prodded++
			t.outlastLease()
			t.sendWebhooks(plan.Due)
			t.recover()
			t.stir()
		case (!alive && t.config.Target.Recover == nil) || (idle && t.config.Target.Idle != nil):
			t.noteIdle(idle)
			return
		default:
			t.sleep(time.Second)
			t.recover()
		}
	}
	t.noteIdle(idle)
}

func (t *Trial) noteIdle(idle bool) {
	switch action := t.config.Target.Idle; {
	case !t.going():
	case action != nil && idle:
		t.mark(history.Idle, "", "no work is left")
	case action != nil:
		reply := t.askIdle()
		err := fmt.Errorf("idle (%s) did not succeed within %s (timeouts.settle), so work may still be to come; it gave %s: %s",
			action, t.config.Timeouts.Settle, reply.How, clip(reply.Output, 300))
		if t.clean {
			t.fail(err)
		}
		t.locked(func() { t.doubt = sentence(err.Error()) })
	case t.config.Target.LongLived():
		t.mark(history.Watched, "", "watched for %s without a write; set target.idle to be sure that no work is scheduled",
			t.quiet().Round(100*time.Millisecond))
	}
}
