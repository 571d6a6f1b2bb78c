package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
)

// tryClocks finds out why the clocks of programs on this machine cannot be moved, if they cannot.
func (t *Target) tryClocks(ctx context.Context) error {
	if t.config.Target.Clock == config.Real {
		return errors.New("the config says clock: real")
	}
	return clock.Try(ctx, t.local)
}

// clocks are the sources of the target's time in one trial.
type clocks struct {
	// workers and servers are nil where programs cannot be moved. The servers are those that the harness starts for the trial.
	workers, servers *clock.Programs
	others           []clock.Clock
	// ahead is how far the workers' programs are ahead, and moved when they were first.
	ahead time.Duration
	moved time.Time
}

// openClocks comes before any process.
func (s *Site) openClocks() (err error) {
	t := s.target
	switch {
	case t.image != nil:
		s.clocks.add(clock.Unmoved{Name: "the programs in " + t.config.Target.Image, Why: "they run in containers"})
	case t.immovable != nil:
		s.clocks.add(clock.Unmoved{Name: "the target's programs", Why: t.immovable.Error()})
	default:
		if s.clocks.workers, err = clock.NewPrograms(s.mark); err != nil {
			return fmt.Errorf("preparing the workers' clocks: %w", err)
		}
	}
	return nil
}

// openPeerClock comes before the peer's variables are given out, since it may change them.
func (s *Site) openPeerClock(ctx context.Context, p peer.Peer) error {
	clocked, ok := p.(peer.Clocked)
	if !ok || s.target.config.Target.Clock == config.Real {
		return nil
	}
	opened, err := clocked.OpenClock(ctx)
	if err == nil {
		s.clocks.add(opened)
	}
	return err
}

// movesServer reports whether a server's clock is moved. It must not run ahead of workers that stay behind.
func (s *Site) movesServer(source serviceSource) bool {
	return s.clocks.workers != nil && source.Start != ""
}

func (s *Site) noteServiceClock(source serviceSource) {
	if !s.movesServer(source) {
		unmoved := clock.Unmoved{Name: "the service " + source.Name, Why: "it keeps to real time", Unread: source.Clock == config.None}
		if !unmoved.Unread {
			unmoved.Why += "; give it clock: none if nothing in it expires or is delayed"
		}
		s.clocks.add(unmoved)
	}
}

func (c *clocks) add(one clock.Clock) { c.others = append(c.others, one) }

func (c *clocks) programs() []*clock.Programs {
	return slices.DeleteFunc([]*clock.Programs{c.workers, c.servers}, func(p *clock.Programs) bool { return p == nil })
}

func (c *clocks) close() {
	for _, p := range c.programs() {
		p.Close()
	}
}

// SetClock puts the target ahead of real time by the sum of its jumps and of what was skipped, and fires the timers that run out.
// Under clock: offset the workers are told of the jumps in DRILL_CLOCK_FILE. Otherwise that stays at 0, so that none jumps twice.
//
// The servers are woken first, and answered lets their answers arrive. A blocking read of a queue thus ends before
// its client's own timeout does, as it would in real time.
func (s *Site) SetClock(ctx context.Context, jumped, skipped time.Duration, answered func()) (err error) {
	c, ofWorkers := &s.clocks, jumped+skipped
	if s.target.config.Target.Clock == config.Offset {
		ofWorkers, err = skipped, clock.WriteOffset(s.variables["DRILL_CLOCK_FILE"], jumped)
	}
	for _, other := range c.others {
		err = cmp.Or(err, other.Set(ctx, jumped+skipped))
	}
	if c.workers == nil {
		return err
	}
	if s.Restamp(); c.ahead == 0 {
		c.moved = time.Now()
	}
	c.ahead = ofWorkers
	c.workers.Move(ofWorkers)
	if c.servers != nil {
		c.servers.Move(jumped + skipped)
		c.servers.Wake()
	}
	answered()
	c.workers.Wake()
	return err
}

// Restamp gives the files that the workers have written in their state folder the times that their clocks showed.
func (s *Site) Restamp() {
	if s.clocks.ahead > 0 {
		clock.Restamp(s.variables["DRILL_STATE_DIR"], s.clocks.moved, s.clocks.ahead)
	}
}

// NextTimer returns the time until the first of the workers' waits ends that last longer than some time, or 0.
func (s *Site) NextTimer(longerThan time.Duration) time.Duration {
	return s.clocks.workers.NextTimer(longerThan)
}

// MovesPrograms reports whether the workers' programs follow SetClock without their help.
func (s *Site) MovesPrograms() bool { return s.clocks.workers != nil }

// HasServers reports whether the trial has servers of its own.
func (s *Site) HasServers() bool { return len(s.services) > 0 }

// Running returns the threads of the trial's processes that are not asleep.
func (s *Site) Running() process.Threads { return s.mark.Running() }

// AwaitsSignal reports whether a worker has a timer that keeps to real time, and has yet to run out.
func (s *Site) AwaitsSignal() bool { return s.clocks.workers != nil && s.clocks.workers.AwaitsSignal() }

// Clocks tells which of the target's clocks move.
func (s *Site) Clocks() (all []history.Clock) {
	for _, p := range s.clocks.programs() {
		all = append(all, p.Report()...)
	}
	for _, c := range s.clocks.others {
		all = append(all, c.Report()...)
	}
	return all
}
