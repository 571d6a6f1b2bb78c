package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// BeRetrySafe matches an Outcome that broke no rule and is not inconclusive.
// If the trial asks a question, the failure shows it with the config lines for both answers.
func BeRetrySafe() types.GomegaMatcher {
	return matcher{"be retry-safe", func(t result.Trial) (bool, string, error) {
		return t.Verdict == result.Pass, "its verdict is " + string(t.Verdict), nil
	}}
}

// HaveEffects matches an Outcome in which the operation has n effects: of the given kinds, or else of any.
// A kind that no destination has is an error.
func HaveEffects(op Operation, n int, kinds ...string) types.GomegaMatcher {
	what := "effect(s)"
	if len(kinds) > 0 {
		what = strings.Join(kinds, " or ") + " " + what
	}
	return matcher{fmt.Sprintf("have %d %s for operation %d", n, what, op.n), func(t result.Trial) (bool, string, error) {
		if !slices.ContainsFunc(t.Operations, func(judged result.Operation) bool { return judged.N == op.n }) {
			return false, "", fmt.Errorf("operation %d was never delivered, so its effects show nothing", op.n)
		}
		var wanted, ids []string
		for _, kind := range kinds {
			known, err := yamlfile.Choose(kind, "kind of effect", t.History.Setting.Kinds...)
			if err != nil {
				return false, "", err
			}
			wanted = append(wanted, known)
		}
		for _, judged := range t.Operations {
			for _, number := range judged.Effects {
				if e := t.History.Effect(number); judged.N == op.n && (len(wanted) == 0 || slices.Contains(wanted, e.Kind)) {
					ids = append(ids, e.ID)
				}
			}
		}
		return len(ids) == n, fmt.Sprintf("it has %d %v", len(ids), ids), nil
	}}
}

// BreakRule matches an Outcome with a violation or a warning of that rule, such as "duplicate-effect".
// A rule that does not exist is an error.
func BreakRule(rule string) types.GomegaMatcher {
	return matcher{"break the rule " + rule, func(t result.Trial) (bool, string, error) {
		known, err := yamlfile.Choose(rule, "rule", judge.AllRules()...)
		var broken []string
		for _, f := range t.Findings {
			broken = append(broken, f.Rule)
		}
		return slices.Contains(broken, known), fmt.Sprintf("it breaks %v", broken), err
	}}
}

type matcher struct {
	expected string
	// test gives an error if the matcher asks about something that cannot be.
	test func(result.Trial) (matches bool, found string, err error)
}

// Match is an error for an inconclusive trial, so that negating a matcher cannot make one pass.
func (m matcher) Match(actual any) (bool, error) {
	outcome, ok := actual.(Outcome)
	switch {
	case !ok || outcome.result().Verdict == "":
		return false, fmt.Errorf("expected the Outcome of Trial.Settle, got %T", actual)
	case outcome.result().Verdict == result.Inconclusive:
		return false, fmt.Errorf("the trial is inconclusive.\n\n%s", outcome)
	}
	trial.Outcome(outcome).NoteMatch()
	matches, _, err := m.test(outcome.result())
	return matches, err
}

func (m matcher) FailureMessage(actual any) string { return m.message("to", actual.(Outcome)) }
func (m matcher) NegatedFailureMessage(actual any) string {
	return m.message("not to", actual.(Outcome))
}

func (m matcher) message(to string, outcome Outcome) string {
	_, found, _ := m.test(outcome.result())
	return fmt.Sprintf("Expected the trial %s %s, but %s.\n\n%s", to, m.expected, found, outcome)
}
