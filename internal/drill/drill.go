// Package drill takes a config through a whole run: it prepares the target, schedules trials, and writes the report.
package drill

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/retrydrill/retrydrill/internal/baseline"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/target"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// The defaults of the command line.
const (
	DefaultConfig = "retrydrill.yaml"
	DefaultOut    = "retrydrill-report"
)

// DefaultJobs is more than there are cores, because a trial often waits. Fewer run at once while they need the CPU.
func DefaultJobs() int { return min(6*runtime.GOMAXPROCS(0), 16) }

// Options are the flags of a run.
type Options struct {
	trial.Options
	Config, Out string
	// Scenarios selects trials by ID or ID/VARIANT. None selects all.
	Scenarios []string
	// Operations selects among the config's operations. None selects all.
	Operations []string
	// BaselineFile takes the place of the config's baseline. UpdateBaseline writes it, and lets no problem fail the run.
	BaselineFile   string
	UpdateBaseline bool
	Repeat, Jobs   int
	Shard          result.Shard
	// FailFast starts the likeliest trials first, and ends the run at the first that fails.
	FailFast bool
	// Failed runs only the trials that did not pass in the report in Out.
	Failed bool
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
	// config is the first operation's, and stands for what they all share.
	config     *config.Config
	operations []*operation
	// names are those of all the config's operations, selected or not.
	names []string
	// failedLast has the trials that did not pass in the report that this run replaces.
	failedLast map[result.TrialName]bool
	// baseline is nil if there is none.
	baseline *baseline.Baseline
	ctx      context.Context
	cancel   context.CancelCauseFunc
	began    time.Time
	// trials is the context of the trials with faults. It also ends at the first failure under FailFast.
	trials    context.Context
	endTrials context.CancelCauseFunc

	preparing sync.Once
	jobs      []*job
	positions int
	// spared has the names of the trials that were left out, as they could not differ from others.
	spared  []string
	slots   *slots
	running sync.WaitGroup

	mu      sync.Mutex
	console *console.Console
	report  result.Report
	// whole counts the passing trials that were kept with their histories, and wholeBytes the size of those.
	whole, wholeBytes int
	notes             []string
	// clocks is empty unless the config has clock: auto.
	clocks clocksSeen
	starts starts
}

// New reads the config, and checks all that can be checked without running the target.
func New(ctx context.Context, options Options, catalogue []Scenario) (*Drill, error) {
	configs, err := config.LoadAll(options.Config)
	if err != nil {
		return nil, err
	}
	options.Repeat, options.Jobs = cmp.Or(options.Repeat, 1), cmp.Or(options.Jobs, DefaultJobs())
	options.Load = new(trial.Load)
	d := &Drill{
		options: options, config: configs[0], began: time.Now(), console: console.New(options.Console),
		slots:  newSlots(options.Jobs, options.mostWorking(), options.Load.Waiting),
		clocks: clocksSeen{}, names: namesOf(configs),
	}
	if err := d.selectOperations(configs); err != nil {
		return nil, err
	}
	if err := d.loadReplay(); err != nil {
		return nil, err
	}
	d.catalogue = append(slices.Clone(catalogue), d.planScenario())
	if err := cmp.Or(d.loadExcuses(configs), d.checkSelection(), d.readLastReport()); err != nil {
		return nil, err
	}
	d.ctx, d.cancel = context.WithCancelCause(ctx)
	d.trials, d.endTrials = context.WithCancelCause(d.ctx)
	d.report = result.Report{Version: result.Version, Trials: []result.Trial{}, Run: result.Run{
		Tool: options.Tool, Config: options.Config, Scenarios: d.options.Scenarios, Baseline: d.baselinePath(),
		Seed: options.Seed, Repeat: options.Repeat, Strict: options.Strict, Shard: options.Shard, Started: d.began.UTC(), FailFast: options.FailFast,
		OnlyFailed: options.Failed,
	}}
	d.describeOperations(&d.report.Run)
	return d, nil
}

func (d *Drill) loadReplay() error {
	if d.options.Replay == "" {
		return nil
	}
	p, err := config.LoadPlan(d.options.Replay)
	if err != nil {
		return err
	}
	d.operations[0].config.Plans, d.options.Scenarios = []config.Plan{p}, []string{result.Plans + "/" + p.Name}
	return d.NeedsOneOperation("replay")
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
func (d *Drill) Prepare() error {
	d.preparing.Do(func() {
		if err := d.prepare(); err != nil {
			d.cancel(err)
		}
	})
	return d.err()
}

func (d *Drill) prepare() (err error) {
	if err := cmp.Or(d.err(), d.reserveOut()); err != nil {
		return err
	}
	if err := target.Build(d.ctx, d.config); err != nil {
		return err
	}
	first := d.operations[0]
	if first.run, err = trial.Open(d.ctx, first.config, d.options.Options); err != nil {
		return err
	}
	d.noteGuard(first.run.Guard())
	for _, op := range d.operations[1:] {
		if op.run, err = first.run.For(d.ctx, op.config); err != nil {
			return op.config.Blame(err)
		}
	}
	defer d.tellLearned()
	for _, op := range d.operations {
		if err := d.learn(op); err != nil {
			return op.config.Blame(err)
		}
	}
	return d.schedule()
}

// Redact takes the run's secrets out of a text that is about no trial. Prepare must have succeeded.
func (d *Drill) Redact(text string) string { return d.operations[0].run.Redact(text) }

// err says why the run has stopped, if it has.
func (d *Drill) err() error {
	if err := context.Cause(d.ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return errInterrupted
}
