package trial

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// A trial gets past the target's timers by skipping time while every process is asleep. A skip moves the target's clocks
// as a jump does, but ages no key at a destination: a retry that a large step makes late is not to blame for that.

// day is how far ahead a trial looks for scheduled work.
const day = 24 * time.Hour

// mostRounds bounds how often skipping starts again with small steps, for a target that retries for ever.
const mostRounds = 30

// lookahead is how far a trial has got with skipping.
type lookahead struct {
	// quiet is the time that has been skipped since the last write or delivery.
	quiet time.Duration
	// events is how many of those there were at the last skip, and rounds how often that has changed.
	events, rounds int
	// restless is set once the target has been found never to sleep.
	restless bool
}

// next returns the next step towards a limit of quiet time, or 0.
func (l *lookahead) next(events int, limit time.Duration) time.Duration {
	if events != l.events {
		l.events, l.quiet, l.rounds = events, 0, l.rounds+1
	}
	if l.rounds > mostRounds || l.restless {
		return 0
	}
	return rest.NextStep(l.quiet, limit)
}

// realTimers says why the target's timers cannot be fired, if they cannot. One clock that stays behind keeps all others back.
func (d *driver) realTimers() string {
	if d.site == nil {
		return "the trial has not started"
	}
	clocks := d.clocks()
	if i := slices.IndexFunc(clocks, history.Clock.Misleads); i >= 0 {
		return fmt.Sprintf("the clock of %s does not move (%s)", clocks[i].Name, clocks[i].Unmoved)
	}
	return d.run.Known.RealTimers
}

// horizon is how much quiet time shows that nothing more is scheduled.
func (d *driver) horizon() time.Duration {
	return max(d.limits.Timers, min(day, cmp.Or(time.Duration(d.config.Target.RetryHorizon), day)))
}

func (d *driver) skip(by time.Duration) {
	d.clock.skipped += by
	d.record.Skip(by)
	d.watch.meter.Skip(time.Now(), by)
	d.watch.stirred = time.Now()
	d.setClocks(by)
}

// tick takes one small step if it can, and has the caller's loop go round again at once.
func (d *driver) tick() {
	if d.realTimers() == "" && d.calm() {
		d.skip(rest.Step)
		d.record.Notify()
	}
}

// maySkip reports whether the story allows any amount of time to pass now.
func (d *driver) maySkip() bool {
	view := d.gates.Look()
	return d.going() && !d.hindered(view) && len(view.Hangs) == 0 && d.surroundings.unreachable.IsZero() && !d.surroundings.webhooksWithheld &&
		!view.Any(func(a gate.Armed) bool { return a.Held() || a.Lasting() }) && d.realTimers() == ""
}

// step takes the next step towards a limit of quiet time, and reports whether there was one. The trial must be calm.
func (d *driver) step(limit time.Duration) bool {
	deliveries := history.Ask(d.record, func(h *history.History) int { return len(h.Deliveries) })
	by := d.ahead.next(d.gates.Look().Sent+deliveries, limit)
	if by == 0 {
		return false
	}
	// A wait that is short beside the time so far is a poll, and a step may pass many of those.
	by, wait := rest.StopAt(by, d.site.NextTimer(max(d.ahead.quiet/3, 3*rest.Step)))
	if d.ahead.quiet += by; by > 0 {
		d.skip(by)
	}
	d.watch.sleep(wait)
	return true
}

// runTimers skips time until the target has been quiet for a limit. It stops early, and reports true, if that sets off work.
func (d *driver) runTimers(limit time.Duration) (woke bool) {
	if !d.maySkip() || d.ahead.restless {
		return false
	}
	sent := d.gates.Look().Sent
	for asleep := time.Now(); d.going(); {
		calm := d.calm()
		switch {
		case d.gates.Look().Sent != sent || !d.maySkip():
			return d.going() && d.realTimers() == ""
		case calm && !d.step(limit):
			return false
		case calm:
			asleep = time.Now()
		case d.limits.Restless(d.watch.since(asleep)):
			d.markRestless()
			return false
		}
	}
	return false
}

func (d *driver) markRestless() {
	doing := "a request or a statement was always under way"
	if name := d.site.Running().Name(); name != "" {
		doing = name + " kept using the CPU"
	}
	d.ahead.restless = true
	d.record.Mark(history.Doubt, "", "The target did not come to rest within %s (timeouts.settle): %s. So it may still send, and its timers could not be fired. "+
		"If it has that much work, raise timeouts.settle. If it polls without a pause, give it one.", d.limits.Settle, doing)
}

// hurry is runTimers for a target that has been asleep for a while.
func (d *driver) hurry() bool {
	return d.limits.Dozing(d.watch.quiet()) && d.runTimers(d.limits.Timers)
}

// outlastHangs lets the timeouts of the clients run out whose responses are withheld, and ends the hang of one that has none.
func (d *driver) outlastHangs(hangs []gate.Hang) {
	if len(hangs) == 0 {
		return
	}
	hang := hangs[0]
	switch decision := d.limits.Hanging(d.watch.since(hang.Since), d.site.AwaitsSignal()); decision.Move {
	case rest.Wait:
	case rest.Prod:
		d.tick()
	case rest.GoOn, rest.GiveUp:
		if d.markWait(decision); decision.Move == rest.GoOn && d.limits.Hang >= config.Timers {
			d.record.Add(history.Mark{Kind: history.Outwaited, Worker: hang.Worker, Request: hang.Request, Text: "still waits for its response"})
		}
		hang.End()
		d.watch.while(func(rest.Span) bool {
			return slices.ContainsFunc(d.gates.Look().Hangs, func(other gate.Hang) bool { return other.Request == hang.Request })
		})
	}
}

// outwait watches the workers for as long as a timer inside a process is given, in real time if need be.
func (d *driver) outwait() {
	for d.runTimers(d.limits.Timers) {
		d.follow(true)
	}
	if d.realTimers() != "" {
		d.watch.while(func(waited rest.Span) bool {
			d.outlastHangs(d.gates.Look().Hangs)
			return waited.Lived <= d.limits.Timers
		})
		d.follow(true)
	}
}
