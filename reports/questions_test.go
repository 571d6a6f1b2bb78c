package reports

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

var quantity = result.Question{
	ID: "field:order:quantity", Rule: "wrong-effect", Text: "Is quantity allowed to change when POST /pay is retried?",
	Observed: "It was 1 in every clean run, and 2 on the second attempt.", Operation: 1, Requests: []int{2},
	Harmless: result.Answer{If: "If that is harmless", Lines: "ignore: {order: [quantity]}"},
	Harmful:  result.Answer{If: "If it is a bug", Lines: "matters:\n  order: [quantity]"},
}

func asking(variant string, questions ...result.Question) result.Trial {
	t := newScript().deliver("a").attempt("k", history.Unavailable).attempt("k", history.Committed).reply(history.Confirmed).trial("outage", variant)
	t.Verdict, t.Reason, t.Questions = result.Inconclusive, questions[0].Text, questions
	return t
}

// questioned has one question, which three trials ask. One of them has another reason too, and a fourth is waived.
func questioned() *result.Report {
	slow, waived := asking("slow", quantity), asking("waived", result.Question{ID: "other", Text: "Is this asked?", Observed: "Never shown."})
	slow.Reason = "Still pending."
	waived.Verdict, waived.Waived = result.Pass, "nightly"
	return reportOf(mixed().Trials[0], asking("503", quantity), asking("429", quantity), slow, waived)
}

func TestEveryFileAsksAQuestionOnce(t *testing.T) {
	g, dir := NewWithT(t), written(t, questioned())
	for _, name := range files {
		text, _, _ := strings.Cut(contents(t, dir, name), "<script")
		g.Expect(text).To(ContainSubstring("INCONCLUSIVE: 3 of 5 trials could not be judged; 1 question to answer;"), name)
		if name != jsonFile {
			g.Expect(strings.Count(text, quantity.Observed)).To(Equal(1), name)
			g.Expect(strings.Count(text, quantity.Harmless.Lines)).To(Equal(1), name)
			g.Expect(text).NotTo(ContainSubstring("Never shown."), name)
		}
	}
}

func TestATrialThatOnlyAsksIsNoCaveat(t *testing.T) {
	NewWithT(t).Expect(newOverview(questioned()).Caveats()).To(HaveExactElements(
		And(HaveField("Text()", "Still pending."), HaveField("Entries", HaveLen(1))), HaveField("Kind", "waived"),
	))
}

func TestJUnitAsksInTheFirstTrialAndPointsThereFromTheOthers(t *testing.T) {
	g, run := NewWithT(t), junitOf(t, questioned())
	g.Expect([]int{run.Tests, run.Errors}).To(Equal([]int{5, 3}))
	headline := "Question: " + quantity.Text + " (3 trials)"
	g.Expect(run.Cases[1].Error).To(Equal(&junitProblem{Message: headline, Type: "question", Text: headline + `
  Observed: It was 1 in every clean run, and 2 on the second attempt.
  If that is harmless:  ignore: {order: [quantity]}
  If it is a bug:       matters:
                          order: [quantity]
Rerun: retrydrill run --scenario outage/503
`}))
	const pointer = "Waits for the answer to the question in outage/503"
	g.Expect(run.Cases[2].Error).To(And(HaveField("Message", pointer), HaveField("Type", "question")))
	g.Expect(run.Cases[3].Error).To(And(HaveField("Message", "Still pending."), HaveField("Type", "inconclusive"), HaveField("Text", ContainSubstring(pointer))))
}

func TestLongAnswersAreNotCut(t *testing.T) {
	q := quantity
	q.Harmless.Lines = "ignore: {order: [" + strings.Repeat("field, ", 400) + "last]}"
	dir := written(t, reportOf(asking("503", q)))
	for _, name := range files {
		text, _, _ := strings.Cut(contents(t, dir, name), "<script")
		NewWithT(t).Expect(text).To(ContainSubstring(q.Harmless.Lines), name)
	}
}

func TestMergedShardsAskOnce(t *testing.T) {
	first, second := reportOf(asking("503", quantity)), reportOf(asking("429", quantity))
	first.Run.Shard, second.Run.Shard = result.Shard{Index: 1, Count: 2, Trials: 2}, result.Shard{Index: 2, Count: 2, Trials: 2}
	second.Trials[0].Position = 1
	r, err := merged(t, second, first)
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(r.ExitCode()).To(Equal(3))
	g.Expect(newOverview(r).Questions).To(ConsistOf(And(HaveField("Question", quantity), HaveField("Entries", HaveLen(2)))))
}

// hostileQuestion returns a report with hostileText in every text of its question.
func hostileQuestion() *result.Report {
	answer := result.Answer{If: hostileText, Lines: hostileText}
	return reportOf(asking("503", result.Question{ID: hostileText, Text: hostileText, Observed: hostileText, Harmless: answer, Harmful: answer}))
}

func TestAQuestionStaysText(t *testing.T) {
	g, dir := NewWithT(t), written(t, hostileQuestion())
	g.Expect(junitOf(t, hostileQuestion()).Cases[0].Error.Text).To(ContainSubstring("Observed: " + markupText))
	g.Expect(rendered(t, contents(t, dir, "summary.md"))).NotTo(MatchRegexp(`<(img|script|a|em|del|h1|!--)\b|\x1b`))
	b := open(t, dir)
	b.visit("#trial=outage/503")
	b.texts(":is(.question, .found) :is(h3, .observed dd, .config code)").Should(And(HaveLen(8), HaveEach(ContainSubstring(markupText))))
	b.texts("img, main script, a:not([href^='#'])").Should(BeEmpty())
}

func TestPageHasACardForAQuestion(t *testing.T) {
	b := open(t, written(t, questioned()))
	b.visit("")
	b.texts(".question h3").Should(ConsistOf(quantity.Text))
	b.texts(".question .where").Should(ConsistOf("in 3 trials, such as outage/503"))
	b.texts(".question .config button").Should(HaveLen(2))
	b.click(".question .mend:last-child button")
	evaluated[string](b, "getSelection().toString()").Should(Equal(quantity.Harmful.Lines))
	b.click(".question .where a:last-child")
	b.texts(".trial[open] .name").Should(ConsistOf("outage/503"))
	b.texts(".trial[open] .diagram").Should(HaveLen(1))
	b.texts(".trial[open] :is(.found h3, .reason)").Should(ConsistOf(quantity.Text))
}
