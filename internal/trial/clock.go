package trial

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// longestRealWait is the longest time that clock: real waits out as it is. Longer jumps are scaled down.
const longestRealWait = time.Minute

// clock holds how far time has been moved. Keys age by jumps alone, so that a slow machine cannot expire one.
type clock struct {
	// aged is the sum of the jumps, by which the destinations' keys are older.
	aged span
	// ahead is how far the target's clock, and with it the destinations' timestamps, are ahead of real time.
	ahead span
	// epoch is aged after the last jump that expired every key.
	epoch time.Duration
}

type span struct{ nanoseconds atomic.Int64 }

func (s *span) get() time.Duration  { return time.Duration(s.nanoseconds.Load()) }
func (s *span) add(d time.Duration) { s.nanoseconds.Add(int64(d)) }

func (t *Trial) now() time.Time { return time.Now().Add(t.clock.ahead.get()) }

// Past is a little longer than a key's life: 25 hours for 24.
func Past(life time.Duration) time.Duration {
	return life + max(life/24, time.Second).Round(time.Second)
}

// WithinRetention is a long time in which no key expires.
func (r *Run) WithinRetention() time.Duration { return cmp.Or(r.Config.Retention()/2, time.Hour) }

// Stall returns for how long to pause a worker so that its lease runs out, or why that cannot be done.
func (r *Run) Stall() (pause time.Duration, why string) {
	target, lease, retention := &r.Config.Target, r.Config.Lease(), r.Config.Retention()
	switch pause = lease + time.Second; {
	case target.Clock == "":
		why = "The target's clock cannot be moved past a lease. Add target.clock: offset, faketime, real, or none if it never looks at the time."
	case target.Clock == config.Real && (target.Lease == 0 || lease > longestRealWait):
		why = "With clock: real the lease is waited out. Give the target a short one, and add it, like target.lease: 2s."
	case retention > 0 && pause >= retention:
		why = fmt.Sprintf("The lease (%s) outlasts a key (%s), and nothing is safe against a request that is held for so long. Shorten the lease.",
			yamlfile.Duration(lease), yamlfile.Duration(retention))
	}
	return pause, why
}

// realRetention is the life of a key that clock: real waits out.
func (t *Trial) realRetention() time.Duration {
	retention := 4 * time.Second
	if lease := time.Duration(t.config.Target.Lease); lease <= longestRealWait {
		retention = max(retention, (2 * lease).Round(time.Second))
	}
	return retention
}

func (t *Trial) statedRetention() time.Duration {
	if t.config.Target.Clock == config.Real && t.label.Expires {
		return min(t.config.Retention(), t.realRetention())
	}
	return t.config.Retention()
}

// room returns how far time can move before a key that is now in use could expire, and whether any key can.
func (t *Trial) room() (time.Duration, bool) {
	retention := t.config.Retention()
	return retention - (t.clock.aged.get() - t.clock.epoch), retention > 0
}

// advance moves both clocks. Moving only the destination's would accuse a target that checks the age of its key,
// and moving only the target's would pass one that does not.
func (t *Trial) advance(d time.Duration) {
	if horizon := time.Duration(t.config.Target.RetryHorizon); horizon > 0 {
		if d = min(d, horizon-t.clock.aged.get()); d <= 0 {
			return
		}
	}
	room, mortal := t.room()
	expires := mortal && d >= room
	if expires && t.underWay() {
		t.fail(fmt.Errorf("time cannot pass the keys' retention (%s) while a request is held before its commit or a worker is paused: "+
			"no integration is safe against that. Release or drop the request first", yamlfile.Duration(t.config.Retention())))
		return
	}
	if expires {
		t.stopUnfinished()
	}
	t.moveTarget(d)
	t.clock.aged.add(d)
	if mortal && d >= t.config.Retention() {
		t.clock.epoch = t.clock.aged.get()
	}
	t.mark(history.Advanced, "", "%s pass", yamlfile.Duration(d))
	t.stir()
}

func (t *Trial) underWay() bool {
	return view(t, func() bool {
		return slices.ContainsFunc(t.members, func(m *member) bool { return m.paused }) ||
			slices.ContainsFunc(t.traps, func(trap *trap) bool { return trap.held() && trap.Hold != plan.AfterCommit })
	})
}

func (t *Trial) moveTarget(d time.Duration) {
	switch t.config.Target.Clock {
	case config.Offset, config.Faketime:
		if err := t.site.SetClock(t.clock.ahead.get() + d); err != nil {
			t.fail(err)
		}
		t.clock.ahead.add(d)
	case config.Real:
		switch retention := t.config.Retention(); {
		case retention > 0 && d >= retention:
			t.sleep(t.statedRetention() + time.Second)
		case d <= longestRealWait+time.Second:
			t.sleep(d)
		default:
			t.sleep(t.realRetention() / 2)
		}
	case config.None:
	default:
		// The least that can be done for a clock that cannot be moved: a key made from whole seconds shows every time.
		t.sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
}

func (t *Trial) sleep(d time.Duration) {
	for until := time.Now().Add(d); t.going() && time.Now().Before(until); {
		t.wait(time.Until(until))
	}
}

// stopUnfinished stops the workers if they may still be retrying. A retry that was decided on a moment ago would
// otherwise arrive a day late, which only happens to a process that is frozen, and no target is safe against that.
func (t *Trial) stopUnfinished() {
	unfinished := slices.ContainsFunc(t.delivered(), func(n int) bool {
		return view(t, func() bool { return t.accepted(n) || t.history.LastClaim(n).State != history.Confirmed })
	})
	for _, m := range t.members {
		if unfinished && m.Name != setupWorker && m.Look().Activity != process.Gone {
			t.mark(history.Killed, m.Name, "down while the keys expire")
			t.stop(m)
		}
	}
	for p := newPoller(t); t.going() && t.scene().open > 0 && !p.overdue(); {
		t.wait(tick)
	}
}

// outlastLease moves a movable clock past the lease, as far as that expires no key. It reports whether it did.
func (t *Trial) outlastLease() bool {
	d := t.config.Lease() + time.Second
	if room, mortal := t.room(); mortal {
		d = min(d, room*3/4).Truncate(time.Second)
	}
	if !t.config.Target.Clock.Jumps() || d <= 0 || !t.going() {
		return false
	}
	t.advance(d)
	return true
}
