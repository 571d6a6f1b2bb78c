package trial

import (
	"cmp"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// longestRealWait is the longest time that clock: real waits out as it is. Longer jumps are scaled down.
const longestRealWait = time.Minute

// clock holds how far time has been moved. Keys age by jumps alone, so that a slow machine cannot expire one.
type clock struct {
	config *config.Config
	// shortRetention gives keys the life that clock: real can wait out.
	shortRetention bool
	// aged is the sum of the jumps, by which the destinations' keys are older.
	aged offset
	// jumped is what the target has been told of those, and skipped how much further it was moved to fire its timers.
	jumped, skipped time.Duration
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
	case target.Clock == config.Real && (target.Lease == 0 || lease > longestRealWait):
		why = "With clock: real the lease is waited out. Give the target a short one, and add it, like target.lease: 2s."
	case retention > 0 && pause >= retention:
		why = fmt.Sprintf("The lease (%s) outlasts a key (%s), and nothing is safe against a request that is held for so long. Shorten the lease.",
			yamlfile.Duration(lease), yamlfile.Duration(retention))
	}
	return pause, why
}

// realRetention is the life of a key that clock: real waits out.
func (c *clock) realRetention() time.Duration {
	retention := 4 * time.Second
	if lease := time.Duration(c.config.Target.Lease); lease <= longestRealWait {
		retention = max(retention, (2 * lease).Round(time.Second))
	}
	return retention
}

func (c *clock) statedRetention() time.Duration {
	if c.shortRetention {
		return min(c.config.Retention(), c.realRetention())
	}
	return c.config.Retention()
}

// room returns how far time can move before a key that is now in use could expire, and whether any key can.
func (c *clock) room() (time.Duration, bool) {
	retention := c.config.Retention()
	return retention - (c.aged.get() - c.epoch), retention > 0
}

// withinHorizon returns as much of a jump as passes before callers give up.
func (c *clock) withinHorizon(jump time.Duration) time.Duration {
	if horizon := time.Duration(c.config.Target.RetryHorizon); horizon > 0 {
		return max(0, min(jump, horizon-c.aged.get()))
	}
	return jump
}

// leaseJump returns how far a movable clock can go towards the end of the lease without expiring a key.
func (c *clock) leaseJump() time.Duration {
	if !c.config.Target.Clock.Jumps() && !c.config.Target.StoreAges() {
		return 0
	}
	jump := c.config.Lease() + time.Second
	if room, mortal := c.room(); mortal {
		jump = min(jump, room*3/4).Truncate(time.Second)
	}
	return c.withinHorizon(jump)
}
