package scenarios

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// specRun is one run of a user's spec, which Ginkgo may repeat.
type specRun struct {
	text    string
	attempt int
}

// Trial makes a fresh trial for the running spec, which must be an It that takes this context.
// The trial is cleaned up after the spec, and appears in the report under the spec's text.
// The spec fails unless it settles the trial, and also if the trial does not pass and no matcher is asked about it.
// Where the config has operations, the trial is one of the first.
func (s *Suite) Trial(ctx context.Context) *harness.Trial {
	ginkgo.GinkgoHelper()
	return s.TrialOf(ctx, "")
}

// TrialOf is Trial for one of the config's operations. It skips the spec if --operation leaves that one out.
func (s *Suite) TrialOf(ctx context.Context, operation string) *harness.Trial {
	ginkgo.GinkgoHelper()
	stop := context.AfterFunc(ctx, s.interrupt)
	s.prepare()
	stop()
	spec := ginkgo.CurrentSpecReport()
	run, err := s.drill.Run(operation)
	if err != nil {
		ginkgo.Fail("retrydrill: " + err.Error())
	}
	if run == nil {
		s.leftOut[spec.FullText()] = true
		ginkgo.Skip("its operation is not selected")
	}
	this := specRun{spec.FullText(), spec.NumAttempts}
	label := trial.Label{Scenario: result.Specs, Variant: this.text}
	if this.attempt > 1 || s.drill.Repeat() > 1 {
		label.Repeat = this.attempt
	}
	s.made[this]++
	if n := s.made[this]; n > 1 {
		label.Variant = fmt.Sprintf("%s #%d", this.text, n)
	}
	ctx, cancel := s.drill.TrialContext(ctx)
	ginkgo.DeferCleanup(cancel)
	t := run.Begin(ctx, label)
	ginkgo.DeferCleanup(s.end, t)
	return (*harness.Trial)(t)
}

// end records a spec's trial, and fails a spec that would otherwise be green without having shown anything.
func (s *Suite) end(t *trial.Trial) {
	spec, settled := ginkgo.CurrentSpecReport(), t.Settled()
	outcome := t.Abandon(errors.New("the spec ended before it called Settle"))
	judged := outcome.Result()
	switch {
	case spec.State == types.SpecStateSkipped && !settled:
		judged.Verdict, judged.Reason = result.Skipped, t.Redact(spec.FailureMessage())
	case spec.Failed() && (judged.Verdict == result.Pass || (!settled && failedByItself(spec))):
		judged.Verdict, judged.Reason = result.Fail, t.Redact(failureOf(spec))
	}
	s.record(specRun{spec.FullText(), spec.NumAttempts}, judged)
	if !spec.Failed() && judged.Verdict != result.Skipped && (!settled || (judged.Verdict != result.Pass && !outcome.Matched())) {
		ginkgo.Fail(fmt.Sprintf("The trial did not pass, and no matcher was asked about it.\n\n%s", harness.Outcome(outcome)))
	}
}

// failedByItself reports whether a spec failed by itself, rather than by being stopped.
func failedByItself(spec ginkgo.SpecReport) bool {
	return spec.State.Is(types.SpecStateFailed | types.SpecStatePanicked | types.SpecStateTimedout | types.SpecStateAborted)
}

func failureOf(spec ginkgo.SpecReport) string {
	return strings.TrimSpace(spec.FailureMessage()+" "+spec.Failure.ForwardedPanic) + "\nAt " + spec.FailureLocation().String()
}

func (s *Suite) record(run specRun, t result.Trial) {
	text := run.text
	s.recorded++
	s.faulted[text] = s.faulted[text] || t.Verdict == result.Fail || t.Verdict == result.Inconclusive
	t.Position, t.Rerun = s.drill.Scheduled()+s.recorded, s.rerun(t.Operation, text)
	if t, recorded := s.drill.RecordUnlessLate(t); recorded {
		share(result.Report{Trials: []result.Trial{t}})
	} else {
		s.leaveOut(run)
	}
}

// leaveOut counts a spec that --fail-fast has stopped as one trial for each round that it did not finish.
func (s *Suite) leaveOut(run specRun) {
	if !s.leftOut[run.text] {
		s.leftOut[run.text] = true
		s.drill.LeaveOut(s.drill.Repeat() - max(run.attempt, 1) + 1)
	}
}
