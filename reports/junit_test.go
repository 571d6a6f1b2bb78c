package reports

import (
	"encoding/xml"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

type junitRun struct {
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testsuite>testcase"`
}

func junitOf(t *testing.T, r *result.Report) (run junitRun) {
	t.Helper()
	NewWithT(t).Expect(xml.Unmarshal([]byte(contents(t, written(t, r), "junit.xml")), &run)).To(Succeed())
	return run
}

func TestJUnitHasACaseForEachTrial(t *testing.T) {
	g := NewWithT(t)
	run := junitOf(t, mixed())
	g.Expect([]int{run.Tests, run.Failures, run.Errors, run.Skipped}).To(Equal([]int{8, 3, 1, 1}))
	g.Expect(run.Cases).To(HaveLen(8))
	g.Expect(run.Cases[2].Name).To(Equal("worker-restart/kill"))
	g.Expect(run.Cases[2].Failure).To(Equal(&junitProblem{
		Message: "headline of duplicate-effect (duplicate-effect)",
		Type:    "duplicate-effect",
		Text: "violation: headline of duplicate-effect (duplicate-effect)\n  Observed: what was seen\n  Inferred: what is guessed\n  Fix: what to do\n" +
			"Rerun: retrydrill run --scenario worker-restart/kill\n",
	}))
	g.Expect(run.Cases[4].Failure).To(BeNil())
	g.Expect(run.Cases[4].Out).To(ContainSubstring("Waived: known, mended next week"))
	g.Expect(run.Cases[5].Error.Message).To(Equal("set target.clock"))
	g.Expect(run.Cases[6].Skipped.Message).To(Equal("one tenant"))
	g.Expect(run.Cases[7].Failure.Text).To(ContainSubstring("Expected 2 to equal 1"))
}

func TestJUnitIsRedWhenTheRunDidNotFinish(t *testing.T) {
	r := reportOf()
	r.Error = "the fake saw no write"
	run := junitOf(t, r)
	NewWithT(t).Expect(run.Errors).To(Equal(1))
	NewWithT(t).Expect(run.Cases[0].Error.Message).To(Equal(r.Error))
}
