package user

import (
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/harness"
)

// deliver starts a trial, and delivers an operation after some other steps.
func deliver(ctx SpecContext, before func(*harness.Trial)) (*harness.Trial, harness.Operation) {
	t := suite.Trial(ctx)
	op := t.Operation()
	before(t)
	t.Worker("a").Deliver(op)
	return t, op
}

func nothing(*harness.Trial) {}

var _ = Describe("mine", func() {
	It("passes", func(ctx SpecContext) {
		t, op := deliver(ctx, func(t *harness.Trial) {
			t.Inject(harness.LoseRequest, harness.OnRoute(t.Facts().Writes[0].Route))
		})
		outcome := t.Settle()
		Expect(outcome).To(And(harness.BeRetrySafe(), harness.HaveEffects(op, 1), harness.BreakRule("key-changed")))
		Expect(outcome.Claims(op)).To(HaveExactElements(HaveField("State", "confirmed")))
		Expect(outcome.Attempts(op)).To(HaveExactElements(
			HaveField("Outcome", "dropped"),
			HaveField("Params", HaveKeyWithValue("amount", strconv.Itoa(outcome.Values(op).Amount))),
		))
	})

	It("duplicates, after a toxic", func(ctx SpecContext) {
		t, _ := deliver(ctx, func(t *harness.Trial) { t.InjectToxic(harness.Toxic{Type: "reset_peer"}) })
		Expect(t.Settle()).To(harness.BeRetrySafe())
	})

	It("miscounts", func(ctx SpecContext) {
		t, op := deliver(ctx, nothing)
		Expect(t.Settle()).To(harness.HaveEffects(op, 2, "payment"))
	})

	It("never fires", func(ctx SpecContext) {
		t, _ := deliver(ctx, nothing)
		t.Inject(harness.Reset)
		Expect(t.Settle()).NotTo(harness.BreakRule("duplicate-effect"))
	})

	It("never settles", func(ctx SpecContext) { deliver(ctx, nothing) })

	It("ignores its outcome", func(ctx SpecContext) {
		t, _ := deliver(ctx, func(t *harness.Trial) { t.Inject(harness.Reset) })
		t.Settle()
	})

	DescribeTable("misspells",
		func(ctx SpecContext, step func(*harness.Trial)) {
			t, _ := deliver(ctx, step)
			Expect(t.Settle()).To(harness.BeRetrySafe())
		},
		Entry("a fault", func(t *harness.Trial) { t.Inject("timeout") }),
		Entry("a gate", func(t *harness.Trial) { t.Hold("after_commit").Wait() }),
		Entry("a route", func(t *harness.Trial) { t.Inject(harness.Reset, harness.OnRoute("POST /v1/payment_intent")) }),
		Entry("a write", func(t *harness.Trial) { t.Inject(harness.Reset, harness.OnWrite(0)) }),
	)

	It("misspells a rule", func(ctx SpecContext) {
		t, _ := deliver(ctx, nothing)
		Expect(t.Settle()).NotTo(harness.BreakRule("duplicate-effects"))
	})

	It("misspells a kind", func(ctx SpecContext) {
		t, op := deliver(ctx, nothing)
		Expect(t.Settle()).To(harness.HaveEffects(op, 0, "refunds"))
	})
})
