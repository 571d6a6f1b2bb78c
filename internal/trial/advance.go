package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

func (d *driver) advanceWithinHorizon(asked time.Duration) {
	jump := d.clock.withinHorizon(asked)
	if jump < asked {
		d.record.Mark(history.CutShort, "", "A jump of %s was cut to %s by target.retry_horizon.", yamlfile.Duration(asked), yamlfile.Duration(jump))
	}
	if jump > 0 {
		d.advance(jump)
	}
}

// advance moves both clocks. Moving only the destination's would accuse a target that checks the age of its key,
// and moving only the target's would pass one that does not.
func (d *driver) advance(jump time.Duration) {
	room, mortal := d.clock.room()
	expires := mortal && jump >= room
	if expires && d.underWay() {
		d.failOn(fmt.Errorf("time cannot pass the keys' retention (%s) while a request is held before its commit or a worker is paused: "+
			"no integration is safe against that. Release or drop the request first", yamlfile.Duration(d.config.Retention())))
		return
	}
	d.awaitAnswers() // or the jump would fire the timeout of a response that is just being read
	if expires {
		d.stopUnfinished()
	}
	d.clock.aged.add(jump)
	if mortal && jump >= d.config.Retention() {
		d.clock.epoch = d.clock.aged.get()
	}
	d.record.Mark(history.Advanced, "", "%s pass", yamlfile.Duration(jump))
	d.moveTarget(jump)
	d.record.Progress()
}

func (d *driver) underWay() bool {
	return d.workers.any(func(w *worker) bool { return w.paused }) ||
		d.gates.Look().Any(func(a gate.Armed) bool { return a.Held() && a.Hold != plan.AfterCommit })
}

func (d *driver) moveTarget(jump time.Duration) {
	switch retention := d.config.Retention(); {
	case d.config.Target.Clock.Jumps() || d.site.MovesPrograms():
		d.clock.jumped += jump
		d.setClocks(jump)
	case d.config.Target.Clock == config.None:
		d.ageStores(jump)
	case retention > 0 && jump >= retention:
		d.watch.sleep(d.clock.statedRetention() + time.Second)
	case jump <= longestRealWait+time.Second:
		d.watch.sleep(jump)
	default:
		d.watch.sleep(d.clock.realRetention() / 2)
	}
}

// setClocks tells the target of a jump or a skip that has been added to the trial's clock.
func (d *driver) setClocks(by time.Duration) {
	d.clock.ahead.add(by)
	d.failOn(d.site.SetClock(d.ctx, d.clock.jumped, d.clock.skipped, func() {
		if d.ageStores(by); d.site.HasServers() {
			d.awaitAnswers()
		}
	}))
}

// clocks tells which of the target's clocks move.
func (d *driver) clocks() []history.Clock {
	clocks := d.site.Clocks()
	for _, p := range peersAs[peer.Expiring](d) {
		clocks = append(clocks, p.Clocks()...)
	}
	return clocks
}

// recordClocks stores that, unless the config vouches for the target's time.
func (d *driver) recordClocks() {
	if clocks := d.clocks(); d.config.Target.Clock == config.Auto {
		d.record.Write(func(h *history.History, _ history.Moment) { h.Clocks = clocks })
	}
}

// stopUnfinished stops the workers if they may still be retrying. A retry that was decided on a moment ago would
// otherwise arrive a day late, which only happens to a process that is frozen, and no target is safe against that.
func (d *driver) stopUnfinished() {
	unfinished := slices.ContainsFunc(d.delivered(), func(n int) bool { return d.accepted(n) || !d.confirmed(n) })
	for _, w := range d.workers.all {
		if unfinished && !w.isSetup() && (w.Look().Alive() || w.HasCommands()) {
			d.record.Mark(history.Killed, w.Name, "down while the keys expire")
			d.stop(w)
		}
	}
	d.watch.while(func(waited rest.Span) bool {
		return d.gates.Look().Open > 0 && d.limits.Activity(rest.Work{Waiting: waited, Quiet: d.watch.quiet()}).Move == rest.Wait
	})
}

func (d *driver) outlastLease() {
	if jump := d.clock.leaseJump(); jump > 0 && d.going() {
		d.advance(jump)
	}
}
