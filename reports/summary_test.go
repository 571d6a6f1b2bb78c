package reports

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

func TestSummaryTellsFailuresAndCaveats(t *testing.T) {
	text := contents(t, written(t, mixed()), "summary.md")
	for _, want := range []string{
		"retrydrill: FAIL", "3 of 7 trials failed", "| 7 (3 failed, 1 inconclusive, 3 passed; 1 more skipped) | 6 | 1 | 0 | 1 | median 300 ms",
		"**Observed:** what was seen", "**Likely cause:** what is guessed", "retrydrill run --scenario worker-restart/kill",
		"Expected 2 to equal 1", "**Inconclusive:** set target.clock", "**Skipped:** one tenant", "known, mended next week",
		"GET /v9/nothing", "elsewhere.test", "quiet for 1s", "could have found out",
	} {
		NewWithT(t).Expect(text).To(ContainSubstring(want))
	}
}

func TestSummaryFitsGitHubsLimit(t *testing.T) {
	g := NewWithT(t)
	long := strings.Repeat("<", 2000)
	r := reportOf()
	for i := range 400 {
		f := violation("duplicate-effect", fmt.Sprint(i))
		f.Message, f.Observed = long, long
		r.Trials = append(r.Trials, result.Trial{Scenario: fmt.Sprint(i, long), Verdict: result.Fail, Findings: []result.Finding{f}})
	}
	dir := t.TempDir()
	g.Expect(replace(filepath.Join(dir, "summary.md"), writeSummary, newOverview(r))).To(Succeed())
	text := contents(t, dir, "summary.md")
	g.Expect(len(text)).To(BeNumerically("<", 1<<20))
	g.Expect(text).To(ContainSubstring("cut here"))
}
