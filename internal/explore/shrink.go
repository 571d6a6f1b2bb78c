package explore

import (
	"context"
	"slices"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

// shrink returns a trial that breaks the same rule with a plan from which no step can be taken.
func (s *Search) shrink(ctx context.Context, failed result.Trial, rule string) result.Trial {
	for progress := true; progress && ctx.Err() == nil; {
		progress = false
		for _, steps := range simpler(failed.Plan.Steps) {
			// Twice, so that a failure is not shrunk into one that only happens now and then.
			if t, times := s.repeat(ctx, failed.Variant, steps, rule, 2); times == 2 {
				failed, progress = t, true
				break
			}
		}
	}
	return failed
}

// repeat runs steps until they do not break a rule, but at most so often. It returns the last trial that did.
func (s *Search) repeat(ctx context.Context, name string, steps []plan.Step, rule string, most int) (failed result.Trial, times int) {
	for ; times < most; times++ {
		t, finished := s.play(ctx, name, &plan.Plan{Version: plan.Version, Steps: steps}, times+1)
		if !finished || !slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return f.Rule == rule && f.Counts(s.Strict) }) {
			break
		}
		failed = t
	}
	return failed, times
}

// simpler lists the valid plans that lack one step, or have a fault once that lasted. Faults go first.
func simpler(steps []plan.Step) (plans [][]plan.Step) {
	var faults, others, once [][]plan.Step
	for i, step := range slices.Backward(steps) {
		without := slices.Delete(slices.Clone(steps), i, i+1)
		switch {
		case !valid(without):
		case step.Fault != "" || step.Hold != "":
			faults = append(faults, without)
		default:
			others = append(others, without)
		}
		if step.Throughout {
			once = append(once, slices.Clone(steps))
			once[len(once)-1][i].Throughout = false
		}
	}
	return slices.Concat(faults, others, once)
}

func valid(steps []plan.Step) bool {
	var order plan.Order
	return slices.ContainsFunc(steps, func(s plan.Step) bool { return s.Deliver != "" }) &&
		!slices.ContainsFunc(steps, func(s plan.Step) bool { return order.Admit(s) != nil })
}
