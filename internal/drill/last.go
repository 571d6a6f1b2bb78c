package drill

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

// furtherTrial ends the name of each trial of a spec but its first.
var furtherTrial = regexp.MustCompile(` #\d+$`)

// nameOf knows a spec by its text alone.
func nameOf(operation, scenario, variant string) result.TrialName {
	if scenario == result.Specs {
		return result.TrialName{Scenario: scenario, Variant: furtherTrial.ReplaceAllString(variant, "")}
	}
	return result.TrialName{Operation: operation, Scenario: scenario, Variant: variant}
}

// readLastReport notes what failed or was inconclusive there. Only --failed needs such a report.
func (d *Drill) readLastReport() error {
	last, err := reports.Read(d.options.Out)
	switch {
	case err != nil && d.options.Failed:
		return fmt.Errorf("--failed needs the last report: %w", err)
	case last == nil:
		return nil
	case d.options.Failed && d.options.Shard.Count > 0:
		return errors.New("--failed cannot go with --shard, since each shard would count other trials")
	}
	d.failedLast = map[result.TrialName]bool{}
	for _, name := range last.NotRerun {
		d.failedLast[name] = true
	}
	for _, t := range last.Trials {
		if t.Verdict == result.Fail || t.Verdict == result.Inconclusive {
			d.failedLast[nameOf(t.Operation, t.Scenario, t.Variant)] = true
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

// keepFailures hands on to the next --failed what this one left out. A whole run leaves out only trials that no longer exist.
func (d *Drill) keepFailures(r *result.Report) (notes []string) {
	if !d.options.Failed || (len(d.options.Scenarios)+len(d.options.Operations)+r.NotRun == 0 && r.Error == "") {
		return nil
	}
	left := maps.Clone(d.failedLast)
	for _, t := range r.Trials {
		delete(left, nameOf(t.Operation, t.Scenario, t.Variant))
	}
	r.NotRerun = slices.SortedFunc(maps.Keys(left), func(a, b result.TrialName) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	if len(left) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("This run left out %s that failed before. The next --failed still knows of that.", phrase.Counted(len(left), "trial"))}
}
