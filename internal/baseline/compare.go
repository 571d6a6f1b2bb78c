package baseline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// nameOf returns what a trial is listed as. Specs and explored schedules have no names that last.
func nameOf(t *result.Trial) string {
	if t.Variant == "" || t.Scenario == result.Specs || t.Scenario == result.Explored {
		return t.Scenario
	}
	return t.Scenario + "/" + strings.ToLower(config.Family(t.Variant))
}

// shown returns the problems of a report that are not waived, with every trial that shows them.
func shown(r *result.Report) (all []entry) {
	for i := range r.Trials {
		t := &r.Trials[i]
		for _, f := range t.Findings {
			if !f.Weighs(r.Run.Strict) || f.Waived != "" {
				continue
			}
			at := slices.IndexFunc(all, func(e entry) bool { return e.Operation == t.Operation && e.harm() == f.Harm() })
			if at < 0 {
				at, all = len(all), append(all, entry{Operation: t.Operation, Rule: f.Rule, Effect: f.Effect, Route: f.Route})
			}
			if !slices.Contains(all[at].Scenarios, nameOf(t)) {
				all[at].Scenarios = append(all[at].Scenarios, nameOf(t))
			}
		}
	}
	return all
}

// tried reports whether a run has judged every trial that goes by a listed name. A warning is tried only under --strict.
func (e *entry) tried(r *result.Report, name string) bool {
	selected := len(r.Run.Scenarios) == 0 || slices.ContainsFunc(r.Run.Scenarios, func(selection string) bool {
		return selection == scenarioOf(name) || strings.EqualFold(selection, name)
	})
	ran := false
	for i := range r.Trials {
		t := &r.Trials[i]
		if t.Operation != e.Operation || t.Scenario != scenarioOf(name) {
			continue
		}
		ran = true
		undecided := t.Verdict == result.Inconclusive || t.Waived != ""
		onlyWarns := slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return e.harm().Covers(f.Harm()) && !f.Weighs(r.Run.Strict) })
		if (undecided || onlyWarns) && (name == t.Scenario || name == nameOf(t)) {
			return false
		}
	}
	return selected && ran && r.Whole()
}

// gone returns the names that an entry lists in the scenarios that were tried, and in which no trial shows it.
// One variant may show a race today and another tomorrow, so a scenario goes as a whole.
func (e *entry) gone(r *result.Report, found []entry) []string {
	stays := map[string]bool{}
	for _, f := range found {
		for _, name := range f.Scenarios {
			stays[scenarioOf(name)] = stays[scenarioOf(name)] || (f.Operation == e.Operation && e.harm().Covers(f.harm()))
		}
	}
	return slices.DeleteFunc(slices.Clone(e.Scenarios), func(name string) bool { return stays[scenarioOf(name)] || !e.tried(r, name) })
}

// Gone tells of each known problem that a run has tried to bring about, and could not.
func (b *Baseline) Gone(r *result.Report) (notes []string) {
	found := shown(r)
	for _, e := range b.Problems {
		if gone := e.gone(r, found); len(gone) > 0 {
			notes = append(notes, fmt.Sprintf("The known problem %s (%s, line %d) no longer occurs in %s. Run with --update-baseline to take it out.",
				phrase.Harm(e.Operation, e.harm()), b.path, e.node.Line, phrase.Some(gone)))
		}
	}
	return notes
}
