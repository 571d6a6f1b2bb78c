package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

// maxTries is how often a trial is played before a missed moment makes it inconclusive.
const maxTries = 3

// Trial is one run of a scenario, with fresh peers and fresh target state. It keeps its steps as a plan, and plays
// them again if they miss their moment. Once something has gone wrong, steps do nothing, and Finish tells what it was.
type Trial struct {
	ctx   context.Context
	run   *Run
	label Label
	began time.Time

	plan  plan.Plan
	order plan.Order
	// handedOut is set once NextOperation has returned the first operation.
	handedOut bool

	// current plays the latest try. It is nil until a step needs it.
	current *driver
	try     try
	notes   []string
	outcome *Outcome
}

// Begin makes a trial. The caller must Finish or Abandon it once it has taken a step.
func (r *Run) Begin(ctx context.Context, label Label) *Trial {
	return &Trial{
		ctx: ctx, run: r, label: label, began: time.Now(),
		plan: plan.Plan{Version: plan.Version, Story: label.Story, Steps: []plan.Step{}},
	}
}

// Run returns the run that the trial belongs to.
func (t *Trial) Run() *Run { return t.run }

func (t *Trial) driver() *driver {
	if t.current == nil {
		t.current = t.run.newDriver(t.ctx, t.label, t.try)
	}
	return t.current
}

// Do takes one step, adds it to the trial's plan, and returns when the trial is at rest.
func (t *Trial) Do(s plan.Step) {
	if t.outcome != nil {
		t.Fail(errors.New("a step was taken after the trial had settled"))
		return
	}
	s, err := s.Spelled()
	if err == nil {
		err = t.order.Admit(s)
	}
	if err != nil {
		t.Fail(err)
		return
	}
	t.foresee(&plan.Plan{Steps: []plan.Step{s}})
	t.plan.Steps = append(t.plan.Steps, s)
	t.driver().take(s)
	t.prepareFirstIfNeeded()
}

// Follow takes every step of a plan.
func (t *Trial) Follow(p *plan.Plan) {
	t.foresee(p)
	for _, step := range p.Steps {
		t.Do(step)
	}
}

// foresee starts the trial over if coming steps need the short retention of clock: real, which a target is told
// as it starts. No other trial has it, since its keys would seem to expire while a request is held.
func (t *Trial) foresee(coming *plan.Plan) {
	retention := t.run.Config.Retention()
	expires := slices.ContainsFunc(slices.Collect(coming.Walk), func(s plan.Step) bool { return time.Duration(s.Advance) >= retention })
	if !expires || retention == 0 || t.run.Config.Target.Clock != config.Real || t.try.shortRetention {
		return
	}
	t.try.shortRetention = true
	if t.current != nil && t.current.going() {
		t.replay()
	}
}

// replay takes the steps so far again, with fresh state and new ids.
func (t *Trial) replay() {
	t.current.close()
	t.current = nil
	t.try.n++
	steps := t.plan.Steps
	if t.try.preparesFirst {
		steps = addsFirst(steps)
	}
	for _, step := range steps {
		t.driver().take(step)
	}
}

// Fail ends the trial for a reason that is no verdict on the target's safety.
func (t *Trial) Fail(why error) {
	t.driver().record.Fail(why)
	if t.outcome != nil {
		t.conclude()
	}
}

// Holds returns how many hold steps have been taken, which is the number of the latest.
func (t *Trial) Holds() int { return t.order.Holds() }

// NextOperation returns the number of an operation that is like the one with that number, or like none if that is 0.
func (t *Trial) NextOperation(likeness plan.Likeness, like int) int {
	if !t.handedOut {
		t.handedOut = true
		return 1
	}
	t.Do(plan.Step{Add: likeness, Operation: like})
	return history.Ask(t.driver().record, func(h *history.History) int { return len(h.Operations) })
}

// Operation returns the operation with that number, as the latest try has it.
func (t *Trial) Operation(n int) history.Operation { return t.driver().operation(n) }

// Redact takes the secrets out of a text about the trial.
func (t *Trial) Redact(text string) string { return t.driver().secrets.Text(text) }

// Finish settles and closes the trial, and judges its history. Later calls give the same outcome again.
func (t *Trial) Finish() Outcome {
	for tries := 1; t.outcome == nil; tries++ {
		t.driver().finish()
		t.confirm()
		t.conclude()
		missed := explain.Missed(t.outcome.trial.History)
		// Harm that was observed stands, whatever else the try missed.
		if missed != "" && t.outcome.trial.Verdict != result.Fail && tries < maxTries {
			t.notes = append(t.notes, fmt.Sprintf("Try %d missed its moment, and the trial was played again. %s", tries, missed))
			t.outcome, t.try.careful = nil, true
			t.try.preparesFirst = t.try.preparesFirst || (len(t.run.Config.Target.Prepare) > 0 && len(t.current.preparation.begun) > 1)
			t.replay()
		}
	}
	return *t.outcome
}

// Abandon closes a trial that was never settled, and judges what there is. A finished trial stays as it is.
func (t *Trial) Abandon(why error) Outcome {
	if t.outcome == nil {
		t.Fail(why)
		t.current.close()
		t.conclude()
	}
	return *t.outcome
}

// Settled reports whether Finish has been called.
func (t *Trial) Settled() bool { return t.outcome != nil }

// Interrupted reports whether a finished trial was cut short by its context.
func (t *Trial) Interrupted() bool { return t.current.interrupted }

// conclude judges a closed trial by its history, as that will be stored.
func (t *Trial) conclude() {
	d := t.current
	judged, ended := inTimeFor(t.run, func() result.Trial { return explain.Conclude(d.stored()) })
	if !ended {
		d.interrupted = true
		judged = result.Trial{Verdict: result.Inconclusive, Reason: errOverdue.Error(), Findings: []result.Finding{}, History: &history.History{}}
	}
	judged.Scenario, judged.Variant, judged.Repeat, judged.Story = t.label.Scenario, t.label.Variant, t.label.Repeat, t.label.Story
	judged.Notes = slices.Concat(t.notes, judged.Notes)
	judged.Plan, judged.Logs = new(t.plan), t.current.logs()
	judged.Ms = float64(time.Since(t.began).Microseconds()) / 1000
	t.outcome = new(OutcomeOf(judged))
}
