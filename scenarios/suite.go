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
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/formatter"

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
	// made counts the trials of each user's spec, and specs those of all.
	made  map[string]int
	specs int
}

// Register adds a spec for each built-in scenario and for the config's plans, and has the report written after the
// suite: to the folder in RETRYDRILL_OUT, or else to retrydrill-report. Call it once, before RunSpecs.
func Register(config string) *Suite {
	s := &Suite{made: map[string]int{}}
	options := drill.Options{
		Config: config, Out: cmp.Or(os.Getenv("RETRYDRILL_OUT"), drill.DefaultOut),
		Tool: "go test", Command: "retrydrill", Console: io.Discard,
	}
	if s.drill, s.err = drill.New(context.Background(), options, Catalogue()); s.err != nil {
		s.err = errors.Join(s.err, drill.WithdrawReport(options.Out, options.Tool, s.err))
	}
	s.describe()
	ginkgo.ReportAfterSuite("retrydrill", s.report)
	return s
}

// Run runs the suite outside go test, and silently. It is for the retrydrill command, and of no use elsewhere.
func Run(d *drill.Drill) {
	(&Suite{drill: d}).describe()
	formatter.ColorableStdOut = io.Discard
	suiteConfig, reporterConfig := ginkgo.GinkgoConfiguration()
	suiteConfig.Timeout = 365 * 24 * time.Hour // every wait has its own bound
	ginkgo.RunSpecs(verdictElsewhere{}, "retrydrill", suiteConfig, reporterConfig)
}

// verdictElsewhere stands in for a testing.T: the command's exit code comes from the report.
type verdictElsewhere struct{}

func (verdictElsewhere) Fail() {}

// describe makes one spec of each scenario. Its variants depend on the clean run, which comes after Ginkgo has
// built its tree, so the spec awaits them all.
func (s *Suite) describe() {
	ids := []string{drill.Clean}
	if s.err == nil {
		ids = s.drill.Scenarios()
	}
	ginkgo.Describe("retrydrill", ginkgo.Label("retrydrill"), func() {
		for _, id := range ids {
			ginkgo.It(id, func(ctx ginkgo.SpecContext) {
				defer context.AfterFunc(ctx, s.interrupt)()
				s.prepare()
				if c, _ := ginkgo.GinkgoConfiguration(); c.ParallelTotal == 1 && !c.FailFast &&
					c.LabelFilter == "" && len(c.FocusStrings)+len(c.SkipStrings)+len(c.FocusFiles)+len(c.SkipFiles) == 0 {
					s.drill.Start(ids...) // every spec will run, so their trials can overlap
				}
				s.drill.Start(id)
				judge(s.drill.Await(id))
			})
		}
	})
}

func (s *Suite) interrupt() {
	if s.err == nil {
		s.drill.Interrupt()
	}
}

func (s *Suite) prepare() (run *trial.Run) {
	err := s.err
	if err == nil {
		run, err = s.drill.Prepare()
	}
	if err != nil {
		share(result.Report{Error: err.Error()})
		ginkgo.Fail("retrydrill: "+console.Plain(err.Error()), 2)
	}
	return run
}

// judge makes a spec's result of its trials.
func judge(trials []*result.Trial, err error) {
	const told = 5
	var stories, skips []string
	for _, t := range trials {
		share(result.Report{Trials: []result.Trial{*t}})
		switch {
		case t.Verdict == result.Skipped:
			skips = append(skips, t.Reason)
		case t.Verdict != result.Pass && len(stories) < told:
			stories = append(stories, console.Findings(*t))
		}
	}
	switch {
	case len(stories) > 0:
		ginkgo.Fail(strings.Join(stories, "\n"))
	case err != nil:
		ginkgo.Fail(err.Error())
	case len(skips) == len(trials):
		ginkgo.Skip(cmp.Or(strings.Join(skips, "\n"), "no trials"))
	}
}

// Trial makes a fresh trial for the running spec, which must be an It that takes this context.
// The trial is cleaned up after the spec, and appears in the report under the spec's text.
func (s *Suite) Trial(ctx context.Context) *harness.Trial {
	stop := context.AfterFunc(ctx, s.interrupt)
	run := s.prepare()
	stop()
	text := ginkgo.CurrentSpecReport().FullText()
	label := trial.Label{Scenario: drill.Specs, Variant: text}
	if s.made[text]++; s.made[text] > 1 {
		label.Variant = fmt.Sprintf("%s #%d", text, s.made[text])
	}
	t := run.Begin(ctx, label)
	ginkgo.DeferCleanup(func() {
		outcome := t.Abandon(errors.New("the spec ended before it called Settle")).Result()
		if spec := ginkgo.CurrentSpecReport(); spec.Failed() && outcome.Verdict == result.Pass {
			outcome.Verdict, outcome.Reason = result.Fail, t.Redact(spec.FailureMessage())
		}
		s.specs++
		outcome.Position = s.drill.Scheduled() + s.specs
		outcome.Rerun = "go test -ginkgo.focus " + shellescape.Quote(regexp.QuoteMeta(text))
		share(result.Report{Trials: []result.Trial{s.drill.Record(outcome)}})
	})
	return (*harness.Trial)(t)
}
