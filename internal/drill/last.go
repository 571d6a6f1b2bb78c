package drill

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

// trialName is what a trial is known by from one run to the next. A spec is known by its text alone.
type trialName struct{ operation, scenario, variant string }

// furtherTrial ends the name of each trial of a spec but its first.
var furtherTrial = regexp.MustCompile(` #\d+$`)

// readLastReport notes what failed or was inconclusive there. Only --failed needs such a report.
func (d *Drill) readLastReport() error {
	last, err := reports.Read(d.options.Out)
	switch {
	case err != nil && d.options.Failed:
		return fmt.Errorf("--failed needs the last report: %w", err)
	case err != nil:
		return nil
	case d.options.Failed && d.options.Shard.Count > 0:
		return errors.New("--failed cannot go with --shard, since each shard would count other trials")
	}
	d.failedLast = map[trialName]bool{}
	for _, t := range last.Trials {
		name := trialName{t.Operation, t.Scenario, t.Variant}
		if t.Scenario == result.Specs {
			name = trialName{scenario: result.Specs, variant: furtherTrial.ReplaceAllString(t.Variant, "")}
		}
		if t.Verdict == result.Fail || t.Verdict == result.Inconclusive {
			d.failedLast[name] = true
		}
	}
	switch {
	case !d.options.Failed || len(d.failedLast) > 0:
	case last.Error != "":
		return fmt.Errorf("--failed: the last run in %s did not finish, and no trial had failed by then", d.options.Out)
	default:
		d.notes = append(d.notes, "Nothing failed in the last report, so --failed ran only the clean trial.")
	}
	return nil
}
