// Package scenarios is retrydrill's Ginkgo suite: the built-in scenarios, and fresh trials for specs of your own.
//
//	var suite = scenarios.Register("retrydrill.yaml")
//
//	var _ = It("pays once after a lost response", func(ctx SpecContext) {
//		t := suite.Trial(ctx)
//		t.Inject(harness.Reset)
//		t.Worker("a").Deliver(t.Operation())
//		Expect(t.Settle()).To(harness.BeRetrySafe())
//	})
package scenarios

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// Suite is one config's trials and their report.
type Suite struct {
	drill *drill.Drill
	// err is about the config, and fails every spec.
	err error
	// rerun returns the command that runs the user's spec with this text.
	rerun func(operation, text string) string
	// made counts the trials that each run of a user's spec has made, and recorded the reported trials of all.
	made     map[specRun]int
	recorded int
	// faulted has the texts of the specs for which the report has a trial that did not pass.
	faulted map[string]bool
	// leftOut has the texts of the specs that --fail-fast or --operation has skipped or ended.
	leftOut map[string]bool
}

// builtIn is the Ginkgo label of the built-in scenarios.
const builtIn = "retrydrill"

// Register adds a spec for each built-in scenario and for the config's plans, and has the report written after the
// suite: to the folder in RETRYDRILL_OUT, or else to retrydrill-report. Call it once, before RunSpecs.
func Register(config string) *Suite {
	s := newSuite()
	s.rerun = func(_, text string) string {
		return "go test -ginkgo.focus " + shellescape.Quote(regexp.QuoteMeta(text))
	}
	options := drill.Options{
		Config: config, Out: cmp.Or(os.Getenv("RETRYDRILL_OUT"), drill.DefaultOut),
		Tool: "go test", Command: "retrydrill", Console: io.Discard,
	}
	s.drill, s.err = drill.New(context.Background(), options, Catalogue())
	if s.err != nil {
		s.err = errors.Join(s.err, drill.WithdrawReport(options.Out, options.Tool, s.err))
	}
	s.describe()
	ginkgo.ReportAfterSuite("retrydrill", s.report)
	return s
}

func newSuite() *Suite {
	return &Suite{made: map[specRun]int{}, faulted: map[string]bool{}, leftOut: map[string]bool{}}
}

// describe makes one spec of each scenario. Its variants depend on the clean run, which comes after Ginkgo has
// built its tree, so the spec awaits them all.
func (s *Suite) describe() {
	ids := []string{result.Clean}
	if s.err == nil {
		ids = s.drill.Scenarios()
	}
	ginkgo.Describe("retrydrill", ginkgo.Label(builtIn), func() {
		for _, id := range ids {
			ginkgo.It(id, func(ctx ginkgo.SpecContext) {
				if ginkgo.CurrentSpecReport().NumAttempts > 1 && s == running {
					return // the run repeats its own trials
				}
				defer context.AfterFunc(ctx, s.interrupt)()
				s.prepare()
				if c, _ := ginkgo.GinkgoConfiguration(); c.ParallelTotal == 1 && !c.FailFast &&
					c.LabelFilter == "" && len(c.FocusStrings)+len(c.SkipStrings)+len(c.FocusFiles)+len(c.SkipFiles) == 0 {
					s.drill.Start(ids...) // every spec will run, so their trials can overlap
				}
				s.drill.Start(id)
				expectRetrySafe(s.drill.Await(id))
			})
		}
	})
}

func (s *Suite) interrupt() {
	if s.err == nil {
		s.drill.Interrupt()
	}
}

func (s *Suite) prepare() {
	err := s.err
	if err == nil {
		err = s.drill.Prepare()
	}
	if err != nil {
		share(result.Report{Error: err.Error()})
		ginkgo.Fail("retrydrill: "+console.Plain(err.Error()), 2)
	}
}

// expectRetrySafe ends a built-in scenario as a user's spec ends: each of its trials must match BeRetrySafe.
func expectRetrySafe(trials []*result.Trial, err error) {
	var skips []string
	for _, t := range trials {
		share(result.Report{Trials: []result.Trial{*t}})
		if t.Verdict == result.Skipped {
			skips = append(skips, t.Reason)
		}
	}
	switch failures := retrySafetyFailures(trials); {
	case len(failures) > 0:
		ginkgo.Fail(strings.Join(failures, "\n"))
	case err != nil:
		ginkgo.Fail(err.Error())
	case len(skips) == len(trials):
		ginkgo.Skip(cmp.Or(strings.Join(skips, "\n"), "no trials"))
	}
}

// retrySafetyFailures returns BeRetrySafe's messages for the first few trials that do not match it.
// It leaves out a trial that only repeats the questions of earlier ones.
func retrySafetyFailures(trials []*result.Trial) (failures []string) {
	const told = 5
	g := gomega.NewGomega(func(message string, _ ...int) { failures = append(failures, message) })
	asked := map[string]bool{}
	for _, t := range trials {
		repeats := t.OnlyAsks() && !slices.ContainsFunc(t.Questions, func(q result.Question) bool { return !asked[q.ID] })
		if t.Verdict == result.Skipped || repeats || len(failures) == told {
			continue
		}
		g.Expect(harness.Outcome(trial.OutcomeOf(*t))).To(harness.BeRetrySafe())
		for _, q := range t.OpenQuestions() {
			asked[q.ID] = true
		}
	}
	return failures
}
