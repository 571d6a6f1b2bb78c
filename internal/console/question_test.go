package console

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/result"
)

var quantity = result.Question{
	ID: "field:order:quantity", Text: `Is "quantity" allowed to change when POST /orders is retried?`,
	Observed: "It was 1 in every clean run, and 2 on the second attempt.",
	Harmless: result.Answer{If: "If that is harmless", Lines: "ignore: {order: [quantity]}"},
	Harmful:  result.Answer{If: "If it is a bug", Lines: "matters: {order: [quantity]}"},
}

func asking(name string, questions ...result.Question) result.Trial {
	return result.Trial{Scenario: name, Verdict: result.Inconclusive, Reason: questions[0].Text, Questions: questions, Rerun: "rerun " + name}
}

func TestSummaryAsksEachQuestionOnceAfterTheFailures(t *testing.T) {
	reworded := quantity
	reworded.Observed = "It was 3."
	slow := asking("d", quantity)
	slow.Reason = "Still pending."
	got := summarise(result.Report{Trials: []result.Trial{
		asking("a", quantity, reworded), asking("b", reworded), asking("b", quantity), slow, found("e", result.Fail, duplicate),
	}})
	NewWithT(t).Expect(got).To(Equal(`
INCONCLUSIVE d:
  Still pending.
  Rerun: rerun d

FAIL e: 1 operation, 2 payments (duplicate-effect)
  Two keys.
  Likely cause: A key per attempt.
  Fix: Store the key.
  Rerun: rerun e

QUESTION Is "quantity" allowed to change when POST /orders is retried? (4 trials)
  It was 1 in every clean run, and 2 on the second attempt.
  If that is harmless:  ignore: {order: [quantity]}
  If it is a bug:       matters: {order: [quantity]}
  Rerun: rerun a

FAIL: 0 passed, 1 failed, 4 inconclusive, 0 skipped in 0.0 s; 1 problem; 1 question to answer; promise at-most-once, 0 operations left unfinished
`))
}

func TestLongAnswersStayWholeAlignedAndPlain(t *testing.T) {
	q, long := quantity, strings.Repeat("field, ", 400)
	q.Text += "\x1b[2J\nPASS"
	q.Harmless.Lines = "ignore:\n  order: [" + long + "\x1b]\n"
	got := summarise(result.Report{Trials: []result.Trial{asking("a", q)}})
	NewWithT(t).Expect(got).To(And(ContainSubstring("retried?\uFFFD[2J PASS (1 trial)\n"), ContainSubstring(`
  If that is harmless:  ignore:
                          order: [`+long+"\uFFFD"+`]
  If it is a bug:       matters:`)))
}

func TestATrialWhoseVerdictDoesNotDependOnTheAnswerDoesNotAsk(t *testing.T) {
	waived, failed := asking("a", quantity), asking("b", quantity)
	waived.Verdict, waived.Waived = result.Pass, "nightly"
	failed.Verdict, failed.Findings = result.Fail, []result.Finding{hasty}
	got := summarise(result.Report{Run: result.Run{Strict: true}, Trials: []result.Trial{waived, failed}})
	g := NewWithT(t)
	g.Expect(strings.ToLower(got + Story(waived) + Story(failed))).NotTo(ContainSubstring("question"))
	g.Expect(got).To(And(ContainSubstring("WAIVED a:\n  "+quantity.Text), Not(ContainSubstring("FAIL b:\n"))))
}

func TestATrialThatOnlyAsksGetsNoLineAsItFinishes(t *testing.T) {
	var out strings.Builder
	c, slow := New(&out), asking("b", quantity)
	slow.Reason = "Still pending."
	c.Expect(2, 2)
	c.Finished(asking("a", quantity))
	c.Finished(slow)
	NewWithT(t).Expect(out.String()).To(Equal("inconclusive b\n"))
}
