package scenarios

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

func TestAScenarioAsksEachQuestionOnceWithBothAnswers(t *testing.T) {
	asking := func(field string) *result.Trial {
		q := result.Question{
			ID: field, Text: "May " + field + " change?", Observed: "It was 1, and then 2.",
			Harmless: result.Answer{If: "If that is harmless", Lines: "ignore: {order: [" + field + "]}"},
			Harmful:  result.Answer{If: "If it is a bug", Lines: "matters: {order: [" + field + "]}"},
		}
		return &result.Trial{Scenario: "outage", Verdict: result.Inconclusive, Reason: q.Text, Questions: []result.Question{q}}
	}
	failures := retrySafetyFailures([]*result.Trial{asking("quantity"), asking("quantity"), asking("colour")})
	g := NewWithT(t)
	g.Expect(failures).To(HaveExactElements(ContainSubstring(`QUESTION May quantity change?
  It was 1, and then 2.
  If that is harmless:  ignore: {order: [quantity]}
  If it is a bug:       matters: {order: [quantity]}`), ContainSubstring("QUESTION May colour change?")))
	g.Expect(strings.Count(failures[0], "May quantity change?")).To(Equal(1))
}
