package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/retrydrill/retrydrill/internal/console"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Outcome is a judged trial, for the matchers.
type Outcome struct{ trial result.Trial }

// String tells the trial's story.
func (o Outcome) String() string { return console.Story(o.trial) }

// GomegaString keeps Gomega from printing the whole history.
func (o Outcome) GomegaString() string { return o.String() }

// BeRetrySafe matches an Outcome that broke no rule and is not inconclusive.
func BeRetrySafe() types.GomegaMatcher {
	return matcher{"be retry-safe", func(t result.Trial) (bool, string) {
		return t.Verdict == result.Pass, "its verdict is " + string(t.Verdict)
	}}
}

// HaveEffects matches an Outcome in which the operation has n effects: of the given kinds, or else of any.
func HaveEffects(op Operation, n int, kinds ...string) types.GomegaMatcher {
	what := "effect(s)"
	if len(kinds) > 0 {
		what = strings.Join(kinds, " or ") + " " + what
	}
	return matcher{fmt.Sprintf("have %d %s for operation %d", n, what, op.n), func(t result.Trial) (bool, string) {
		var ids []string
		for _, judged := range t.Operations {
			for _, number := range judged.Effects {
				if e := t.History.Effect(number); judged.N == op.n && (len(kinds) == 0 || slices.Contains(kinds, e.Kind)) {
					ids = append(ids, e.ID)
				}
			}
		}
		return len(ids) == n, fmt.Sprintf("it has %d %v", len(ids), ids)
	}}
}

// BreakRule matches an Outcome with a violation or a warning of that rule, such as "duplicate-effect".
func BreakRule(rule string) types.GomegaMatcher {
	return matcher{"break the rule " + rule, func(t result.Trial) (bool, string) {
		var broken []string
		for _, f := range t.Findings {
			broken = append(broken, f.Rule)
		}
		return slices.Contains(broken, rule), fmt.Sprintf("it breaks %v", broken)
	}}
}

type matcher struct {
	expected string
	test     func(result.Trial) (matches bool, found string)
}

// Match is an error for an inconclusive trial, so that negating a matcher cannot make one pass.
func (m matcher) Match(actual any) (bool, error) {
	outcome, ok := actual.(Outcome)
	switch {
	case !ok:
		return false, fmt.Errorf("expected the Outcome of Trial.Settle, got %T", actual)
	case outcome.trial.Verdict == result.Inconclusive:
		return false, fmt.Errorf("the trial is inconclusive.\n\n%s", outcome)
	}
	matches, _ := m.test(outcome.trial)
	return matches, nil
}

func (m matcher) FailureMessage(actual any) string { return m.message("to", actual.(Outcome)) }
func (m matcher) NegatedFailureMessage(actual any) string {
	return m.message("not to", actual.(Outcome))
}

func (m matcher) message(to string, outcome Outcome) string {
	_, found := m.test(outcome.trial)
	return fmt.Sprintf("Expected the trial %s %s, but %s.\n\n%s", to, m.expected, found, outcome)
}
