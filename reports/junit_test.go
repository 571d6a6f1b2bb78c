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

func TestJUnitFailsOnceForEachProblemAndListsEveryTrial(t *testing.T) {
	g := NewWithT(t)
	run := junitOf(t, mixed())
	g.Expect([]int{run.Tests, run.Failures, run.Errors, run.Skipped}).To(Equal([]int{12, 3, 1, 5}))
	problems, trials := run.Cases[:4], run.Cases[4:]
	g.Expect(problems[0].Name).To(Equal("duplicate-effect"))
	g.Expect(problems[0].Failure).To(Equal(&junitProblem{
		Message: "headline of duplicate-effect (duplicate-effect)",
		Type:    "duplicate-effect",
		Text: "In worker-restart/kill:\nviolation: headline of duplicate-effect (duplicate-effect)\n  Observed: what was seen\n" +
			"  Likely cause: what is guessed\n  Fix: what to do\nRerun: retrydrill run --scenario worker-restart/kill\n",
	}))
	g.Expect(problems[2].Failure.Text).To(ContainSubstring("Expected 2 to equal 1"))
	g.Expect(problems[3].Skipped.Message).To(HavePrefix("Waived: "))
	g.Expect(trials[2].Name).To(Equal("worker-restart/kill"))
	g.Expect(trials[2].Skipped.Message).To(HavePrefix("Failed, and is counted under problems"))
	g.Expect(trials[4].Out).To(ContainSubstring("Waived: known, mended next week"))
	g.Expect(trials[5].Error.Message).To(Equal("set target.clock"))
	g.Expect(trials[6].Skipped.Message).To(Equal("one tenant"))
}

func TestJUnitIsRedWhenTheRunDidNotFinish(t *testing.T) {
	r := reportOf()
	r.Error = "the fake saw no write"
	run := junitOf(t, r)
	NewWithT(t).Expect(run.Errors).To(Equal(1))
	NewWithT(t).Expect(run.Cases[0].Error.Message).To(Equal(r.Error))
}
