// Package problem sums a run's findings up as problems, so that one defect is told once.
package problem

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Assertion is the rule of a spec that failed by an assertion of its own.
const Assertion = "assertion"

var (
	states = []result.State{result.New, result.Known, result.Waived}
	rules  = append(judge.AllRules(), Assertion)
)

// Findings returns a trial's findings, with those that fail it first. A trial that failed without one,
// as a user's spec can, gets its reason as a finding, so that no failure goes unexplained.
func Findings(t *result.Trial, strict bool) []result.Finding {
	all := slices.Clone(t.Findings)
	if t.Verdict == result.Fail && !slices.ContainsFunc(all, func(f result.Finding) bool { return f.Counts(strict) }) {
		all = append(all, result.Finding{Rule: Assertion, Severity: result.Violation, Message: "an assertion failed", Observed: t.Reason})
	}
	slices.SortStableFunc(all, func(a, b result.Finding) int {
		return cmp.Or(first(a.Counts(strict), b.Counts(strict)), first(a.Money, b.Money), byRule(a.Rule, b.Rule))
	})
	return all
}

// List returns a report's problems: the new ones first, and among those the ones about money.
func List(r *result.Report) []result.Problem {
	type key struct {
		operation, spec string
		history.Harm
	}
	var order []key
	shown := map[key][]sighting{}
	for i := range r.Trials {
		t := &r.Trials[i]
		for _, f := range Findings(t, r.Run.Strict) {
			if !f.Weighs(r.Run.Strict) {
				continue
			}
			k := key{operation: t.Operation, Harm: f.Harm()}
			if f.Rule == Assertion {
				k.spec = t.Variant
			}
			if shown[k] == nil {
				order = append(order, k)
			}
			shown[k] = append(shown[k], sighting{f, i, t.Scenario})
		}
	}
	problems := []result.Problem{}
	for _, k := range order {
		problems = append(problems, sumUp(k.operation, shown[k]))
	}
	slices.SortStableFunc(problems, func(a, b result.Problem) int {
		return cmp.Or(byState(a.State, b.State), first(a.Money, b.Money), byRule(a.Rule, b.Rule), len(b.Trials)-len(a.Trials))
	})
	return problems
}

// sighting is a finding in one trial.
type sighting struct {
	result.Finding
	trial    int
	scenario string
}

func sumUp(operation string, sightings []sighting) result.Problem {
	worst := slices.MinFunc(sightings, func(a, b sighting) int { return byState(a.State(), b.State()) })
	p := result.Problem{Operation: operation, Harm: worst.Harm(), State: worst.State(), Money: worst.Money}
	for _, s := range sightings {
		if s.State() != p.State {
			if s.Known {
				p.KnownIn = content.AppendNew(p.KnownIn, s.scenario)
			}
			continue
		}
		i := slices.IndexFunc(p.Causes, func(c result.Cause) bool { return c.Cause == s.Cause })
		if i < 0 {
			i, p.Causes = len(p.Causes), append(p.Causes, result.Cause{Cause: s.Cause, Finding: s.Finding})
		}
		p.Causes[i].Trials, p.Trials, p.Scenarios = last(p.Causes[i].Trials, s.trial), last(p.Trials, s.trial), content.AppendNew(p.Scenarios, s.scenario)
		p.Causes[i].Finding.NotWaived = cmp.Or(p.Causes[i].Finding.NotWaived, s.NotWaived)
		for _, source := range s.Code {
			p.Code = content.AppendNew(p.Code, source)
		}
	}
	slices.SortStableFunc(p.Causes, func(a, b result.Cause) int { return len(b.Trials) - len(a.Trials) })
	p.Message = p.Causes[0].Finding.Message
	return p
}

// Count returns how many problems have a state.
func Count(problems []result.Problem, state result.State) (n int) {
	for _, p := range problems {
		if p.State == state {
			n++
		}
	}
	return n
}

// last is content.AppendNew, for a list that is filled in order.
func last(trials []int, trial int) []int {
	if len(trials) > 0 && trials[len(trials)-1] == trial {
		return trials
	}
	return append(trials, trial)
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func byState(a, b result.State) int { return slices.Index(states, a) - slices.Index(states, b) }

// byRule puts a rule of another release last.
func byRule(a, b string) int {
	return cmp.Compare(uint(slices.Index(rules, a)), uint(slices.Index(rules, b)))
}
