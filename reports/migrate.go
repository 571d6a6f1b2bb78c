package reports

import (
	"bufio"
	"errors"
	"io"

	"github.com/retrydrill/retrydrill/internal/result"
)

// advisoryWaiver takes the place of the mark "advisory" in a stored strict run.
const advisoryWaiver = "The retrydrill that made this run did not count this warning under --strict."

// migrateAdvisories keeps the verdicts of a strict run that was stored when warnings marked "advisory" did not fail it.
// Every warning counts now unless it is waived, so it waives those. r must have been decoded from stored.
func migrateAdvisories(r *Report, stored io.ReadSeeker) error {
	if !r.Run.Strict {
		return nil
	}
	var marks struct {
		Trials []struct {
			Findings []struct {
				Advisory bool `json:"advisory"`
			} `json:"findings"`
		} `json:"trials"`
	}
	if _, err := stored.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := decode(bufio.NewReader(stored), &marks); err != nil {
		return err
	}
	for i, t := range r.Trials {
		if i >= len(marks.Trials) || len(marks.Trials[i].Findings) != len(t.Findings) {
			return errors.New("it changed while it was read")
		}
		for j, f := range t.Findings {
			// Trimming dropped the mark, but only passing trials are trimmed.
			advisory := marks.Trials[i].Findings[j].Advisory || t.Trimmed
			if advisory && f.Severity == result.Warning && f.Waived == "" {
				t.Findings[j].Waived = advisoryWaiver
			}
		}
	}
	return nil
}
