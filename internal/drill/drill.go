// Package drill takes a config through a whole run: it prepares the target, schedules trials, and writes the report.
package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/target"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// The defaults of the command line.
const (
	DefaultConfig = "retrydrill.yaml"
	DefaultOut    = "retrydrill-report"
)

// The scenarios that are not in the catalogue.
const (
	Clean    = "clean"
	Plans    = "plan"
	Specs    = "spec"
	Explored = "explore"
)

// DefaultJobs is more than there are cores, because most of a trial's time is spent waiting.
func DefaultJobs() int { return min(4*runtime.GOMAXPROCS(0), 16) }

// Options are the flags of a run.
type Options struct {
	trial.Options
	Config, Out string
	// Scenarios selects trials by ID or ID/VARIANT. None selects all.
	Scenarios    []string
	Repeat, Jobs int
	Shard        result.Shard
	// FailFast starts the likeliest trials first, and ends the run at the first that fails.
	FailFast bool
	// Replay, if set, is the plan to run instead of the catalogue.
	Replay string
	// Tool is retrydrill's version, and Command how to call it in the rerun commands.
	Tool, Command string
	Console       io.Writer
}

// Drill is one run. Its methods are safe for concurrent use.
type Drill struct {
	options   Options
	catalogue []Scenario
	config    *config.Config
	ctx       context.Context
	cancel    context.CancelCauseFunc
	began     time.Time
	// trials is the context of the trials with faults. It also ends at the first failure under FailFast.
	trials    context.Context
	endTrials context.CancelCauseFunc

	preparing sync.Once
	run       *trial.Run
	clean     result.Trial
	jobs      []*job
	positions int
	slots     *slots
	running   sync.WaitGroup

	mu      sync.Mutex
	console *console.Console
	report  result.Report
	// whole counts the passing trials that were kept with their histories.
	whole int
	notes []string
	// clocks is empty unless the config has clock: auto.
	clocks clocksSeen
	starts starts
}

// New reads the config, and checks all that can be checked without running the target.
func New(ctx context.Context, options Options, catalogue []Scenario) (*Drill, error) {
	c, err := config.Load(options.Config)
	if err != nil {
		return nil, err
	}
	options.Repeat, options.Jobs = cmp.Or(options.Repeat, 1), cmp.Or(options.Jobs, DefaultJobs())
	d := &Drill{
		options: options, config: c, began: time.Now(), slots: newSlots(options.Jobs, options.firstJobs()), console: console.New(options.Console),
		clocks: clocksSeen{},
	}
	if options.Replay != "" {
		p, err := config.LoadPlan(options.Replay)
		if err != nil {
			return nil, err
		}
		c.Plans, d.options.Scenarios = []config.Plan{p}, []string{Plans}
	}
	d.catalogue = append(slices.Clone(catalogue), planScenario(c.Plans))
	if err := c.CheckWaivers(append(d.Scenarios(), Specs, Explored), judge.AllRules()); err != nil {
		return nil, err
	}
	if err := d.checkSelection(); err != nil {
		return nil, err
	}
	d.ctx, d.cancel = context.WithCancelCause(ctx)
	d.trials, d.endTrials = context.WithCancelCause(d.ctx)
	d.report = result.Report{Version: result.Version, Trials: []result.Trial{}, Run: result.Run{
		Tool: options.Tool, Config: options.Config, Digest: c.Digest, Scenarios: d.options.Scenarios,
		Seed: options.Seed, Repeat: options.Repeat, Strict: options.Strict, Shard: options.Shard, Started: d.began.UTC(),
		Promise: string(history.Promise(c.Promise).OrDefault()), FailFast: options.FailFast,
	}}
	for _, destination := range c.Destinations() {
		d.report.Run.Destinations = append(d.report.Run.Destinations, destination.Name)
	}
	if len(c.Destinations()) == 0 {
		d.report.Run.Destinations = []string{config.NoDestination}
	}
	return d, nil
}

// Scenarios lists the ids in the catalogue, and Plans.
func (d *Drill) Scenarios() []string {
	var ids []string
	for _, s := range d.catalogue {
		ids = append(ids, s.ID)
	}
	return ids
}

// Stop ends every trial, for a reason. Those that have finished are still reported.
func (d *Drill) Stop(why error) { d.cancel(why) }

// Interrupt is Stop for Ctrl-C.
func (d *Drill) Interrupt() { d.Stop(errInterrupted) }

var errInterrupted = errors.New("interrupted")

// Prepare builds the target and makes the clean runs, the first time it is called.
// The error says why no other trial can run.
func (d *Drill) Prepare() (*trial.Run, error) {
	d.preparing.Do(func() {
		if err := d.prepare(); err != nil {
			d.cancel(err)
		}
	})
	return d.run, d.err()
}

func (d *Drill) prepare() (err error) {
	if err := d.reserveOut(); err != nil {
		return err
	}
	if err := target.Build(d.ctx, d.config); err != nil {
		return err
	}
	if d.run, err = trial.Open(d.ctx, d.config, d.options.Options); err != nil {
		return err
	}
	d.noteGuard()
	onlyClean := slices.Equal(d.options.Scenarios, []string{Clean})
	d.clean, err = d.run.Clean(d.ctx, trial.Learning{Story: d.catalogue[0].Story, OnlyClean: onlyClean, Jobs: d.options.Jobs})
	if err != nil {
		if d.ctx.Err() == nil {
			d.clean.Rerun = d.rerunFailedClean()
			d.Record(d.clean)
		}
		return err
	}
	if err := d.noteModel(); err != nil {
		return err
	}
	d.noteBackground()
	d.noteTimers()
	d.noteTurns()
	d.noteRecover()
	for _, p := range d.config.Plans {
		d.noteHorizon(p)
		for step := range p.Walk {
			if err := d.run.Admit(step); err != nil {
				return fmt.Errorf("%s: %w", p.Path, err)
			}
		}
	}
	return d.schedule()
}

// err says why the run has stopped, if it has.
func (d *Drill) err() error {
	if err := context.Cause(d.ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return errInterrupted
}
