// Package trial is the engine: it takes a target through the steps of a plan, and records the history.
//
// One goroutine drives a trial. Every step returns once the trial is at rest, so a plan reads in the order in
// which things happen. Requests and actions run on goroutines of their own, and meet the driver under one lock.
package trial

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/target"
)

// Run holds what the trials of one config share. Clean must succeed before any other trial begins;
// after that, trials may run at the same time.
type Run struct {
	Config *config.Config
	// Baseline is what the clean trial showed.
	Baseline Baseline

	options Options
	salt    int64
	target  *target.Target
}

// Options change how trials are generated and judged.
type Options struct {
	// Seed fixes the operations' ids and parameters. With 0 they are new in every run.
	Seed int64
	// Strict makes warnings fail a trial.
	Strict bool
}

// Label names a trial.
type Label struct {
	Scenario, Variant string
	Repeat            int
	Story             string
	// Expires says that the trial may move time past a key's life. Under clock: real, only such a trial has the
	// short retention: in any other, a slow machine would let keys expire while a request is held.
	Expires bool
	// Tentative says that the trial stands even if its faults never fire.
	Tentative bool
}

// Open prepares a run. The caller must Close it.
func Open(ctx context.Context, c *config.Config, options Options) (*Run, error) {
	t, err := target.Open(ctx, c)
	if err != nil {
		return nil, err
	}
	r := &Run{Config: c, options: options, salt: options.Seed, target: t}
	if r.salt == 0 {
		r.salt = rand.Int64()
	}
	return r, nil
}

// Close ends whatever is left of the run.
func (r *Run) Close() { r.target.Close() }

// Expires returns the Label.Expires of a trial that follows a plan.
func (r *Run) Expires(p *plan.Plan) bool {
	for step := range p.Walk {
		if retention := r.Config.Retention(); retention > 0 && time.Duration(step.Advance) >= retention {
			return true
		}
	}
	return false
}

// random gives each trial its own operations, so that state kept outside DRILL_STATE_DIR does not mix them up.
func (r *Run) random(label Label) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s/%s/%d", r.salt, label.Scenario, label.Variant, label.Repeat))))
}

func (r *Run) setting() history.Setting {
	s := history.Setting{
		Writes: r.Baseline.Writes, Expect: r.Baseline.Expect,
		Clock: string(r.Config.Target.Clock), MaxAttempts: r.Config.MaxAttempts,
	}
	for _, contract := range r.Config.Contracts {
		s.Contracts = append(s.Contracts, contract.Facts())
		s.Kinds = append(s.Kinds, contract.Kinds()...)
	}
	return s
}

// Admit says why a step cannot be taken with this target, if it cannot.
func (r *Run) Admit(s plan.Step) error {
	switch t := &r.Config.Target; {
	case s.Write > len(r.Baseline.Writes):
		return s.Errorf("there is no write %d; the clean run made %d", s.Write, len(r.Baseline.Writes))
	case s.Webhooks != "" && t.Webhook == "":
		return s.Errorf("sending webhooks needs target.webhook in the config")
	case (s.Do == plan.Status || s.Do == plan.Review) && t.Status == nil:
		return s.Errorf("%s needs target.status in the config", s.Do)
	case s.Do == plan.Recover && t.Recover == nil:
		return s.Errorf("recover needs target.recover in the config")
	case (s.Do == plan.CutStore || s.Do == plan.RestoreStore) && !t.Postgres:
		return s.Errorf("%s needs postgres: true in the config", s.Do)
	case (s.Add == plan.SameID || s.Add == plan.SameBoth) && !t.Tenants:
		return s.Errorf("one id under two tenants needs tenants: true in the config")
	}
	return nil
}
