// Package trial is the engine: it takes a target through the steps of a plan, and records the history.
//
// One goroutine drives a trial. Every step returns once the trial is at rest, so a plan reads in the order in
// which things happen. Actions and exchanges run on goroutines of their own, and share only the recorder and the gates.
package trial

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/draw"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/sandbox"
	"github.com/retrydrill/retrydrill/internal/target"
)

// Run holds what the trials of one operation share. Clean must succeed before any other trial begins;
// after that, trials may run at the same time.
type Run struct {
	Config *config.Config
	Known  Known

	options Options
	// sets are the parameter sets that every trial uses. Their seed fixes the ids too.
	sets   draw.Sets
	target *target.Target
	// payer is set once the first clean run has shown that the target leaves a payment to its customer.
	payer bool
	// services is filled by the clean runs.
	services serviceUses
	// overdue is closed shortly after the run has been stopped.
	overdue <-chan struct{}
}

// Options change how trials are generated and judged.
type Options struct {
	// Seed fixes the operations' ids and parameters. With 0 they are new in every run.
	Seed int64
	// Strict makes warnings fail a trial.
	Strict bool
	// Baseline, if set, returns the problems that are known in one scenario of an operation.
	Baseline func(operation, scenario string) []history.Excuse
	// Load, if set, is told which trials are only waiting.
	Load *Load
	// Unknown, if set, is for a target that nobody has described yet. It is kept from this machine's own servers too,
	// and this is told of each address that it is refused.
	Unknown func(refused string)
}

// Label names a trial.
type Label struct {
	Scenario, Variant string
	Repeat            int
	Story             string
}

// Open prepares a run. The caller must Close it.
func Open(ctx context.Context, c *config.Config, options Options) (*Run, error) {
	t, err := target.Open(ctx, c, options.Unknown != nil)
	if err != nil {
		return nil, err
	}
	r := &Run{Config: c, options: options, sets: draw.Sets{Seed: cmp.Or(options.Seed, rand.Int64())}, target: t, overdue: overdueAfter(ctx)}
	if err := r.migrate(ctx); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// For returns the Run of another operation of the same config. It shares the servers and the migrated database, and is closed with r.
func (r *Run) For(ctx context.Context, c *config.Config) (*Run, error) {
	t, err := r.target.For(ctx, c)
	return &Run{Config: c, options: r.options, sets: r.sets, target: t, overdue: r.overdue}, err
}

// Close ends whatever is left of the run.
func (r *Run) Close() { r.target.Close() }

// WarmStarts counts the programs of the whole run that were forked from a template.
func (r *Run) WarmStarts() int { return r.target.Warm.Forks() }

// Guard returns what keeps the target from real hosts.
func (r *Run) Guard() *sandbox.Guard { return r.target.Guard }

// Redact takes the run's secrets out of a text that is about no trial.
func (r *Run) Redact(text string) string { return redact.New(r.target.Secrets()...).Text(text) }

// random gives each try of each trial its own ids, so that state kept outside DRILL_STATE_DIR does not mix them up.
func (r *Run) random(label Label, try int) *rand.Rand {
	seed := fmt.Appendf(nil, "%d/%s/%s/%d", r.sets.Seed, label.Scenario, label.Variant, label.Repeat)
	seed = append(seed, r.Config.Name...)
	if try > 0 {
		seed = fmt.Appendf(seed, "/%d", try)
	}
	// A server that runs already still has the operations of an earlier run with this seed.
	if slices.ContainsFunc(r.Config.Target.Services, config.Service.RunsAlready) {
		seed = fmt.Appendf(seed, "/%d", rand.Uint64())
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256(seed)))
}

func (r *Run) setting(label Label, clean bool) history.Setting {
	s := history.Setting{
		Promise: history.Promise(r.Config.Promise), OnChange: history.OnChange(r.Config.Target.OnChange), Strict: r.options.Strict,
		Clock: string(r.Config.Target.Clock), MaxAttempts: r.Config.MaxAttempts, Operation: r.Config.Name,
	}
	s.Contracts, s.Kinds = r.Config.Destinations(), r.Config.Kinds()
	s.Matters, s.Ignore, s.Reviews = r.Config.Matters.ByKind(), r.Config.Ignore.ByKind(), r.Config.Reviews()
	for _, kind := range r.Config.Effects.Kinds() {
		s.Own = append(s.Own, history.OwnKind{Kind: kind})
	}
	excuses, ofDoubt := r.Config.Waivers(label.Scenario, label.Variant)
	if s.Excuses = excuses; r.options.Baseline != nil {
		s.Excuses = append(s.Excuses, r.options.Baseline(r.Config.Name, label.Scenario)...)
	}
	// Nothing else can run without the clean runs, so no waiver covers their failure.
	if !clean {
		s.Learned, s.DoubtWaived = r.Known.Learned, ofDoubt
	}
	return s
}

func (r *Run) limits() rest.Limits {
	timeouts := r.Config.Timeouts
	return rest.Limits{
		Action: time.Duration(timeouts.Action), Settle: time.Duration(timeouts.Settle),
		Watch: time.Duration(timeouts.Watch), Hang: time.Duration(timeouts.Hang),
		Delay: timeouts.Delay(), Timers: max(config.Timers, 2*r.Known.Slept),
		Lead: r.Known.Lead, Reply: r.Known.Reply, Writes: len(r.Known.Writes), Background: r.Known.Background,
	}
}
