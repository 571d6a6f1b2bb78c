package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

const entryName = "retrydrill"

// share hands results to the process that writes the report under ginkgo -p.
// They travel as JSON text, since Ginkgo would take their Go type and round their numbers.
func share(part result.Report) {
	if c, _ := ginkgo.GinkgoConfiguration(); c.ParallelTotal == 1 {
		return
	}
	for i, t := range part.Trials {
		part.Trials[i] = t.Unfolded()
	}
	text, err := json.Marshal(part)
	if err != nil {
		ginkgo.Fail("retrydrill: " + err.Error())
	}
	ginkgo.AddReportEntry(entryName, string(text), ginkgo.ReportEntryVisibilityNever)
}

func (s *Suite) report(suite ginkgo.Report) {
	if s.err != nil || suite.SuiteConfig.DryRun {
		return
	}
	if suite.SuiteConfig.ParallelTotal > 1 {
		s.gather(suite)
	}
	if slices.Contains(suite.SpecialSuiteFailureReasons, "Interrupted by User") {
		s.drill.Interrupt()
	}
	r, err := s.drill.Finish()
	if err != nil && suite.SuiteSucceeded {
		ginkgo.Fail("retrydrill: " + err.Error())
	}
	fmt.Printf("\nretrydrill: %s. Report: %s\n", phrase.Clauses(string(r.Verdict), phrase.Problems(problem.List(r)), phrase.Questions(r)), s.drill.Page())
}

func (s *Suite) gather(suite ginkgo.Report) {
	trials := []result.Trial{}
	for _, spec := range suite.SpecReports {
		for _, entry := range spec.ReportEntries {
			if entry.Name != entryName {
				continue
			}
			var part result.Report
			if err := json.Unmarshal([]byte(entry.StringRepresentation()), &part); err != nil {
				part.Error = "reading another process's trials: " + err.Error()
			}
			if trials = append(trials, part.Trials...); part.Error != "" {
				s.drill.Stop(errors.New(part.Error))
			}
		}
	}
	s.drill.Replace(trials)
}
