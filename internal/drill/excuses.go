package drill

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/baseline"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

func (d *Drill) baselinePath() string { return cmp.Or(d.options.BaselineFile, d.config.BaselinePath()) }

// loadExcuses checks the waivers and the baseline against all of the config's operations, selected or not.
func (d *Drill) loadExcuses(configs []*config.Config) (err error) {
	v := config.Vocabulary{Operations: d.names, Scenarios: append(d.Scenarios(), result.Specs, result.Explored), Rules: judge.AllRules()}
	for _, c := range configs {
		for _, kind := range c.Kinds() {
			v.Kinds = content.AppendNew(v.Kinds, kind)
		}
	}
	for _, c := range configs {
		if err := c.CheckWaivers(v); err != nil {
			return err
		}
	}
	switch path := d.baselinePath(); {
	case path == "" && d.options.UpdateBaseline:
		return errors.New("--update-baseline needs a file to write; name it with --baseline, or under baseline in the config")
	case path == "":
		return nil
	case d.options.UpdateBaseline && d.options.FailFast:
		return errors.New("--update-baseline lets no problem fail the run, so it cannot go with --fail-fast")
	}
	if d.baseline, err = baseline.Load(d.baselinePath(), v, d.options.UpdateBaseline); err != nil {
		return err
	}
	if d.options.Baseline = d.baseline.Known; d.options.UpdateBaseline {
		d.options.Baseline = baseline.Everything
	}
	return nil
}

// settleExcuses tells of the waivers and known problems that the run had no use for, and updates the baseline if it is to.
func (d *Drill) settleExcuses(r *result.Report) (notes []string, err error) {
	for _, w := range d.config.Waive {
		if r.Whole() && matchedNothing(w, r) {
			notes = append(notes, fmt.Sprintf("The waiver on line %d of %s matched nothing (%s). If its problem is fixed, delete it.", w.Line(), d.config.Path, w.Reason))
		}
	}
	var more []string
	switch {
	case d.baseline == nil || d.positions == 0:
	case d.options.UpdateBaseline:
		more, err = d.baseline.Update(r)
	default:
		more = d.baseline.Gone(r)
	}
	return append(notes, more...), err
}

// matchedNothing reports whether the trials that a waiver is for have run, and none had anything for it to cover.
func matchedNothing(w config.Waiver, r *result.Report) bool {
	ran := false
	for _, t := range r.Trials {
		if !w.HoldsIn(t.Operation, t.Scenario, t.Variant) {
			continue
		}
		ran = true
		covers := slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return w.Harm().Covers(f.Harm()) })
		if covers || slices.ContainsFunc(t.Unasked, w.Harm().Covers) || t.Waived != "" || t.Verdict == result.Inconclusive {
			return false
		}
	}
	everyScenario := len(r.Run.Scenarios) == 0
	selected := everyScenario || slices.Contains(r.Run.Scenarios, w.Scenario) || slices.Contains(r.Run.Scenarios, w.Scenario+"/"+w.Variant)
	return selected && (ran || (everyScenario && w.Scenario != result.Explored && (w.Operation == "" || slices.Contains(r.Run.Operations, w.Operation))))
}
