package scenarios

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/formatter"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/drill"
	"github.com/retrydrill/retrydrill/internal/result"
)

// running is the Suite of the retrydrill command. Ginkgo allows a process only one.
var running = func() *Suite {
	s := newSuite()
	s.err = errors.New("these specs run with make chaos")
	return s
}()

// hasSpecs is set if the command was built with a package of specs.
var hasSpecs bool

// OfCommand returns the Suite that the retrydrill command runs, for the specs that are built into it.
// A suite in a module of your own comes from Register.
func OfCommand() *Suite {
	hasSpecs = true
	return running
}

// Run runs the suite outside go test, and silently. It is for the retrydrill command, and of no use elsewhere.
func Run(d *drill.Drill) {
	s := running
	s.drill, s.err, s.rerun = d, nil, d.RerunSpec
	if !hasSpecs {
		d.CheckSpecs(nil)
	}
	if d.Prepare() != nil {
		return
	}
	d.Start(d.Scenarios()...) // whatever a user's spec may focus on
	s.describe()
	ginkgo.BeforeEach(s.admit)
	ginkgo.ReportAfterEach(s.account)
	ginkgo.ReportAfterSuite("specs", s.accountForSuite)

	gomega.RegisterFailHandler(ginkgo.Fail)
	formatter.ColorableStdOut = io.Discard
	_ = os.Setenv("GINKGO_EDITOR_INTEGRATION", "true") // or a focused spec would end the process before its report
	suiteConfig, reporterConfig := ginkgo.GinkgoConfiguration()
	suiteConfig.Timeout = 365 * 24 * time.Hour // every wait has its own bound
	suiteConfig.MustPassRepeatedly = d.Repeat()
	ginkgo.RunSpecs(verdictElsewhere{}, "retrydrill", suiteConfig, reporterConfig)
}

// verdictElsewhere stands in for a testing.T: the command's exit code comes from the report.
type verdictElsewhere struct{}

func (verdictElsewhere) Fail() {}

func isUsers(spec ginkgo.SpecReport) bool { return !slices.Contains(spec.Labels(), builtIn) }

// admit holds a user's spec to --scenario, --shard, --jobs and --fail-fast.
func (s *Suite) admit() {
	spec := ginkgo.CurrentSpecReport()
	if !isUsers(spec) {
		return
	}
	if !s.drill.SelectsSpec(spec.FullText()) {
		ginkgo.Skip("not selected")
	}
	ginkgo.DeferCleanup(s.drill.Reserve())
	if s.drill.FailedFast() {
		s.leaveOut(specRun{spec.FullText(), spec.NumAttempts})
		ginkgo.Skip("another trial has failed")
	}
}

// account gives the report a trial for a user's spec whose own trials do not tell how it ended.
func (s *Suite) account(spec ginkgo.SpecReport) {
	err := s.drill.Prepare()
	isSpec, text := spec.LeafNodeType == types.NodeTypeIt, cmp.Or(spec.FullText(), spec.LeafNodeType.String())
	if err != nil || !isUsers(spec) || (isSpec && !s.drill.SelectsSpec(text)) || s.faulted[text] || s.leftOut[text] {
		return
	}
	t := result.Trial{Scenario: result.Specs, Variant: text, Findings: []result.Finding{}}
	switch {
	case failedByItself(spec):
		t.Verdict, t.Reason = result.Fail, s.drill.Redact(failureOf(spec))
	case !isSpec || spec.Failed() || s.made[specRun{text, 1}] > 0:
		return
	case spec.State == types.SpecStatePassed:
		t.Verdict, t.Reason = result.Inconclusive, "The spec never called suite.Trial, so it shows nothing of the target."
	default:
		t.Verdict, t.Reason = result.Skipped, cmp.Or(s.drill.Redact(spec.FailureMessage()), "The spec is pending, or another has the focus.")
	}
	s.record(specRun{text, spec.NumAttempts}, t)
}

// accountForSuite does the same for nodes such as BeforeSuite, and checks that the selected specs exist.
// Ginkgo does not tell their texts before it runs them.
func (s *Suite) accountForSuite(suite ginkgo.Report) {
	var texts []string
	for _, spec := range suite.SpecReports {
		if spec.LeafNodeType != types.NodeTypeIt {
			s.account(spec)
		} else if isUsers(spec) {
			texts = append(texts, spec.FullText())
		}
	}
	s.drill.CheckSpecs(texts)
}
