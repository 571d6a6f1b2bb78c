package trial

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Finish settles and closes the trial, and judges its history. Later calls give the same trial again.
func (t *Trial) Finish() result.Trial {
	if t.outcome == nil {
		if len(t.delivered()) == 0 {
			t.locked(func() { t.doubt = "No operation was delivered, so the trial shows nothing." })
		}
		t.settle()
		if t.ctx.Err() != nil && !t.settled() {
			t.locked(func() { t.err = errInterrupted })
		}
		t.Close()
		t.outcome = new(t.conclude())
	}
	return *t.outcome
}

var errInterrupted = errors.New("the trial was interrupted")

// Interrupted reports whether a finished trial was cut short by its context.
func (t *Trial) Interrupted() bool { return errors.Is(t.err, errInterrupted) }

func (t *Trial) settled() bool {
	return view(t, func() bool { return t.history.FirstMark(history.Settled).Happened() })
}

// Abandon closes a trial that was never settled, and judges what there is. A finished trial stays as it is.
func (t *Trial) Abandon(why error) result.Trial {
	if t.outcome == nil {
		t.fail(why)
		t.Close()
		t.outcome = new(t.conclude())
	}
	return *t.outcome
}

// conclude judges a closed trial.
func (t *Trial) conclude() result.Trial {
	var judgement check.Judgement
	if t.history.Setting.Writes != nil {
		judgement = check.Judge(&t.history)
	}
	outcome := result.Trial{
		Scenario: t.label.Scenario, Variant: t.label.Variant, Repeat: t.label.Repeat, Story: t.label.Story,
		Verdict: result.Pass, Reason: cmp.Or(t.doubt, judgement.Doubt),
		Effects: len(t.history.Effects), Findings: append([]result.Finding{}, judgement.Findings...), Operations: judgement.Operations,
		Ms:   float64(time.Since(t.began).Microseconds()) / 1000,
		Plan: new(t.plan), History: new(t.history),
	}
	if t.err != nil {
		outcome.Reason = t.err.Error()
	}
	for _, m := range t.members {
		if text := m.Log.String(); strings.TrimSpace(text) != "" {
			outcome.Logs = append(outcome.Logs, result.Log{Worker: m.Name, Text: text})
		}
	}
	for i := range outcome.Findings {
		outcome.Findings[i].Waived = t.config.Waived(outcome.Scenario, outcome.Variant, outcome.Findings[i].Rule)
	}
	switch {
	case slices.ContainsFunc(outcome.Findings, func(f result.Finding) bool { return f.Counts(t.run.options.Strict) }):
		outcome.Verdict = result.Fail
	case outcome.Reason == "":
	default:
		if outcome.Waived = t.config.Waived(outcome.Scenario, outcome.Variant, ""); outcome.Waived == "" || t.clean {
			outcome.Verdict = result.Inconclusive
		}
	}
	t.redactTrial(&outcome)
	return outcome
}

// worse is the verdict of a trial that turns out not to have gone as planned.
func worse(verdict result.Verdict) result.Verdict {
	if verdict == result.Fail {
		return verdict
	}
	return result.Inconclusive
}
