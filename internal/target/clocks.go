package target

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
)

// clockWays is what a run has found out about moving programs' clocks.
type clockWays struct {
	// library is set under clock: faketime, and measured under clock: auto.
	library  string
	measured clock.Ways
}

func (t *Target) findClockWays(ctx context.Context, local *process.Local) (err error) {
	switch mode := t.config.Target.Clock; {
	case mode == config.Faketime:
		local.AfterClose = clock.RemoveFaketimeFiles
		if t.clockWays.library, err = clock.FindFaketime(); err != nil {
			return fmt.Errorf("clock: faketime cannot be used: %w", err)
		}
	case mode == config.Auto && t.config.Target.Image == "":
		local.AfterClose = clock.RemoveFaketimeFiles
		t.clockWays.measured, err = clock.Measure(ctx, t.dir)
	}
	return err
}

// clocks are the sources of the target's time in one trial.
type clocks struct {
	all []clock.Clock
	// programs is among them under clock: auto, unless the workers are containers.
	programs *clock.Programs
}

// openPeerClock comes before the peer's variables are given out, since it may change them.
func (s *Site) openPeerClock(ctx context.Context, p peer.Peer) error {
	clocked, ok := p.(peer.Clocked)
	if !ok || s.target.config.Target.Clock != config.Auto {
		return nil
	}
	opened, err := clocked.OpenClock(ctx)
	if err == nil {
		s.clocks.add(opened)
	}
	return err
}

// openClocks comes before any worker, and after the services have started: some servers do not start under libfaketime.
// Where the harness moves the clocks, DRILL_CLOCK_FILE stays at 0, so that a target which reads it does not jump twice.
func (s *Site) openClocks() error {
	switch s.target.config.Target.Clock {
	case config.Offset:
		s.clocks.add(trusted(func(ahead time.Duration) error { return clock.WriteOffset(s.variables["DRILL_CLOCK_FILE"], "", ahead) }))
	case config.Faketime:
		faketime := clock.Faketime{Library: s.target.clockWays.library, File: filepath.Join(s.dir, "faketime")}
		maps.Copy(s.variables, faketime.Variables())
		s.clocks.add(trusted(faketime.Set))
		return faketime.Set(0)
	case config.Auto:
		for _, service := range s.target.config.Target.Services {
			s.clocks.add(serviceClock(service))
		}
		return s.openPrograms()
	}
	return nil
}

func serviceClock(service config.Service) clock.Unmoved {
	unmoved := clock.Unmoved{Name: "the service " + service.Name, Why: "services keep to real time", Unread: service.Clock == config.None}
	if !unmoved.Unread {
		unmoved.Why += "; give it clock: none if nothing in it expires or is delayed"
	}
	return unmoved
}

func (s *Site) openPrograms() (err error) {
	if s.target.image != nil {
		s.clocks.add(clock.Unmoved{Name: "the programs in " + s.target.config.Target.Image, Why: "they run in containers"})
		return nil
	}
	if s.clocks.programs, err = clock.NewPrograms(s.target.clockWays.measured, filepath.Join(s.dir, "faketime")); err != nil {
		return err
	}
	maps.Copy(s.variables, s.clocks.programs.Variables())
	s.clocks.add(s.clocks.programs)
	return nil
}

func (c *clocks) add(one clock.Clock) { c.all = append(c.all, one) }

// start starts a process whose programs' clocks are moved.
func (c *clocks) start(ctx context.Context, runtime process.Runtime, spec process.Spec) (running process.Process, err error) {
	if c.programs == nil {
		return runtime.Start(ctx, spec)
	}
	c.programs.Launch(func() { running, err = runtime.Start(ctx, spec) })
	return running, err
}

func (c *clocks) close() {
	if c.programs != nil {
		c.programs.Close()
	}
}

// SetClock puts the target ahead of real time.
func (s *Site) SetClock(ctx context.Context, ahead time.Duration) (err error) {
	for _, c := range s.clocks.all {
		err = errors.Join(err, c.Set(ctx, ahead))
	}
	return err
}

// Clocks tells which of the target's clocks move, under clock: auto.
func (s *Site) Clocks() (all []history.Clock) {
	for _, c := range s.clocks.all {
		all = append(all, c.Report()...)
	}
	return all
}

// trusted is a clock that the config says the target follows.
type trusted func(ahead time.Duration) error

func (set trusted) Set(_ context.Context, ahead time.Duration) error { return set(ahead) }
func (trusted) Report() []history.Clock                              { return nil }
