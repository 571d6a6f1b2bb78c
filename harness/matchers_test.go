package harness

import (
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// paidTwice is a trial in which the first operation made two payments and a mail.
func paidTwice(verdict result.Verdict) Outcome {
	h := &history.History{
		Setting: history.Setting{Kinds: []string{"payment", "mail", "refund"}},
		Effects: []history.Effect{{N: 1, Kind: "payment"}, {N: 2, Kind: "payment"}, {N: 3, Kind: "mail"}},
	}
	return Outcome(trial.OutcomeOf(result.Trial{
		Verdict: verdict, History: h,
		Operations: []result.Operation{{N: 1, Effects: []int{1, 2, 3}}}, Findings: []result.Finding{{Rule: "duplicate-effect"}},
	}))
}

func TestMatchersReadTheJudgedTrial(t *testing.T) {
	g, failed, op := NewWithT(t), paidTwice(result.Fail), Operation{1}
	g.Expect(trial.Outcome(failed).Matched()).To(BeFalse())
	g.Expect(failed).To(And(HaveEffects(op, 3), HaveEffects(op, 2, "payment"), HaveEffects(op, 0, "refund"), BreakRule("duplicate-effect")))
	g.Expect(failed).NotTo(Or(BeRetrySafe(), HaveEffects(op, 1, "payment"), BreakRule("false-success")))
	g.Expect(trial.Outcome(failed).Matched()).To(BeTrue())
	g.Expect(paidTwice(result.Pass)).To(BeRetrySafe())
}

// An error fails a spec whether or not the matcher is negated.
func TestAQuestionThatCannotBeAnsweredIsAnError(t *testing.T) {
	for want, c := range map[string]struct {
		matcher types.GomegaMatcher
		outcome Outcome
	}{
		"payment":          {HaveEffects(Operation{1}, 0, "paymnet"), paidTwice(result.Fail)},
		"duplicate-effect": {BreakRule("duplicate-efect"), paidTwice(result.Fail)},
		"never delivered":  {HaveEffects(Operation{2}, 0), paidTwice(result.Fail)},
		"Trial.Settle":     {BeRetrySafe(), Outcome{}},
		"inconclusive":     {BeRetrySafe(), Outcome(trial.OutcomeOf(result.Trial{Verdict: result.Inconclusive}))},
	} {
		_, err := c.matcher.Match(c.outcome)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestAnOptionThatSelectsNothingIsAnError(t *testing.T) {
	for _, option := range []Option{OnWrite(0), OnRoute(""), OnStatement(0), OnSQL(""), OnTurn(0)} {
		NewWithT(t).Expect(option.err).To(HaveOccurred())
	}
}
