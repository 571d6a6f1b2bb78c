package trial

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// longestRealWait is the longest time that clock: real waits out as it is. Longer jumps are scaled down.
const longestRealWait = time.Minute

// clock holds how far time has been moved. Keys age by jumps alone, so that a slow machine cannot expire one.
type clock struct {
	// aged is the sum of the jumps, by which the destinations' keys are older.
	aged offset
	// ahead is how far the target's clock, and with it the destinations' timestamps, are ahead of real time.
	ahead offset
	// epoch is aged after the last jump that expired every key.
	epoch time.Duration
}

type offset struct{ nanoseconds atomic.Int64 }

func (o *offset) get() time.Duration  { return time.Duration(o.nanoseconds.Load()) }
func (o *offset) add(d time.Duration) { o.nanoseconds.Add(int64(d)) }

func (c *clock) now() time.Time { return time.Now().Add(c.ahead.get()) }

// Past is a little longer than a key's life: 25 hours for 24.
func Past(life time.Duration) time.Duration {
	return life + max(life/24, time.Second).Round(time.Second)
}

// WithinRetention is a long time in which no key expires, and callers do not give up.
func (r *Run) WithinRetention() time.Duration {
	long := cmp.Or(r.Config.Retention()/2, time.Hour)
	return min(long, cmp.Or(time.Duration(r.Config.Target.RetryHorizon), long))
}

// Stall returns for how long to pause a worker so that its lease runs out, or why that cannot be done.
func (r *Run) Stall() (pause time.Duration, why string) {
	target, lease, retention := &r.Config.Target, r.Config.Lease(), r.Config.Retention()
	pause = lease + time.Second
	switch {
	case target.Clock == "":
		why = "The target's clock cannot be moved past a lease. Add target.clock: auto, or none if it never looks at the time."
	case target.Clock == config.Real && (target.Lease == 0 || lease > longestRealWait):
		why = "With clock: real the lease is waited out. Give the target a short one, and add it, like target.lease: 2s."
	case retention > 0 && pause >= retention:
		why = fmt.Sprintf("The lease (%s) outlasts a key (%s), and nothing is safe against a request that is held for so long. Shorten the lease.",
			yamlfile.Duration(lease), yamlfile.Duration(retention))
	}
	return pause, why
}

// realRetention is the life of a key that clock: real waits out.
func (d *driver) realRetention() time.Duration {
	retention := 4 * time.Second
	if lease := time.Duration(d.config.Target.Lease); lease <= longestRealWait {
		retention = max(retention, (2 * lease).Round(time.Second))
	}
	return retention
}

func (d *driver) statedRetention() time.Duration {
	if d.try.shortRetention {
		return min(d.config.Retention(), d.realRetention())
	}
	return d.config.Retention()
}

// room returns how far time can move before a key that is now in use could expire, and whether any key can.
func (d *driver) room() (time.Duration, bool) {
	retention := d.config.Retention()
	return retention - (d.clock.aged.get() - d.clock.epoch), retention > 0
}

// withinHorizon returns as much of a jump as passes before callers give up.
func (d *driver) withinHorizon(jump time.Duration) time.Duration {
	if horizon := time.Duration(d.config.Target.RetryHorizon); horizon > 0 {
		return max(0, min(jump, horizon-d.clock.aged.get()))
	}
	return jump
}

func (d *driver) advanceWithinHorizon(asked time.Duration) {
	jump := d.withinHorizon(asked)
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
	room, mortal := d.room()
	expires := mortal && jump >= room
	if expires && d.underWay() {
		d.failOn(fmt.Errorf("time cannot pass the keys' retention (%s) while a request is held before its commit or a worker is paused: "+
			"no integration is safe against that. Release or drop the request first", yamlfile.Duration(d.config.Retention())))
		return
	}
	if expires {
		d.stopUnfinished()
	}
	d.moveTarget(jump)
	d.ageStores(jump)
	d.clock.aged.add(jump)
	if mortal && jump >= d.config.Retention() {
		d.clock.epoch = d.clock.aged.get()
	}
	d.record.Mark(history.Advanced, "", "%s pass", yamlfile.Duration(jump))
	d.record.Progress()
}

func (d *driver) underWay() bool {
	return d.workers.any(func(w *worker) bool { return w.paused }) ||
		d.gates.Look().Any(func(a gate.Armed) bool { return a.Held() && a.Hold != plan.AfterCommit })
}

func (d *driver) moveTarget(jump time.Duration) {
	switch d.config.Target.Clock {
	case config.Auto, config.Offset, config.Faketime:
		d.failOn(d.site.SetClock(d.ctx, d.clock.ahead.get()+jump))
		d.clock.ahead.add(jump)
	case config.Real:
		switch retention := d.config.Retention(); {
		case retention > 0 && jump >= retention:
			d.sleep(d.statedRetention() + time.Second)
		case jump <= longestRealWait+time.Second:
			d.sleep(jump)
		default:
			d.sleep(d.realRetention() / 2)
		}
	case config.None:
	default:
		// The least that can be done for a clock that cannot be moved: a key made from whole seconds shows every time.
		d.sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
}

// recordClocks stores which of the target's clocks move. Only clock: auto finds that out.
func (d *driver) recordClocks() {
	if d.config.Target.Clock != config.Auto {
		return
	}
	clocks := d.site.Clocks()
	for _, p := range peersAs[peer.Expiring](d) {
		clocks = append(clocks, p.Clocks()...)
	}
	d.record.Write(func(h *history.History, _ history.Moment) { h.Clocks = clocks })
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
	for p := d.newPoller(); d.going() && d.gates.Look().Open > 0 && d.limits.Activity(p.work()).Move == rest.Wait; {
		d.wait()
	}
}

// leaseJump returns how far a movable clock can go towards the end of the lease without expiring a key.
func (d *driver) leaseJump() time.Duration {
	if !d.config.Target.Clock.Jumps() && !d.config.Target.StoreAges() {
		return 0
	}
	jump := d.config.Lease() + time.Second
	if room, mortal := d.room(); mortal {
		jump = min(jump, room*3/4).Truncate(time.Second)
	}
	return d.withinHorizon(jump)
}

func (d *driver) outlastLease() {
	if jump := d.leaseJump(); jump > 0 && d.going() {
		d.advance(jump)
	}
}
