package explore

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

func TestEachQuestionGetsAPlanThatAsksItAndIsNotShrunk(t *testing.T) {
	g := NewWithT(t)
	s := Search{Dir: t.TempDir(), Replay: func(path string) string { return path }, Go: func(func()) { t.Fatal("a trial was run again") }}
	add := func(moves int, fault plan.Fault, reason string, questions ...result.Question) {
		steps := []plan.Step{{Fault: fault}, {Deliver: "a"}}
		s.failures = append(s.failures, failure{result.Trial{
			Position: len(s.failures), Verdict: result.Inconclusive, Reason: reason, Questions: questions, Plan: &plan.Plan{Steps: steps},
		}, moves})
	}
	quantity, colour := result.Question{ID: "quantity", Text: "Quantity?"}, result.Question{ID: "colour", Text: "Colour?"}
	add(1, plan.Reset, "Still pending.")
	add(2, plan.Reset, quantity.Text, quantity)
	add(1, plan.Throttle, quantity.Text, quantity)
	add(1, plan.Reset, colour.Text, colour)

	outcome := Outcome{Failures: map[int]result.Trial{}}
	g.Expect(s.explain(t.Context(), &outcome)).To(Succeed())

	g.Expect(outcome.Notes).To(BeEmpty())
	g.Expect(filepath.Base(outcome.Failures[0].Rerun)).To(HavePrefix("inconclusive-"))
	g.Expect(filepath.Base(outcome.Failures[1].Rerun)).To(HavePrefix("question-"))
	g.Expect(os.ReadFile(outcome.Failures[1].Rerun)).To(And(ContainSubstring("quantity"), ContainSubstring("throttle")))
	g.Expect(outcome.Failures[2].Rerun).To(Equal(outcome.Failures[1].Rerun))
	g.Expect(os.ReadFile(outcome.Failures[3].Rerun)).To(And(ContainSubstring("colour"), ContainSubstring("reset")))
}
