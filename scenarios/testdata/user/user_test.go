package user

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/scenarios"
)

var suite = scenarios.Register("retrydrill.yaml")

func TestUser(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "user")
}

var _ = Describe("mine", func() {
	It("passes", func(ctx SpecContext) {
		t := suite.Trial(ctx)
		op := t.Operation()
		t.Inject(harness.LoseRequest)
		t.Worker("a").Deliver(op)
		Expect(t.Settle()).To(And(harness.BeRetrySafe(), harness.HaveEffects(op, 1), harness.BreakRule("key-changed")))
	})

	It("duplicates", func(ctx SpecContext) {
		t := suite.Trial(ctx)
		t.Inject(harness.Reset)
		t.Worker("a").Deliver(t.Operation())
		Expect(t.Settle()).To(harness.BeRetrySafe())
	})

	It("miscounts", func(ctx SpecContext) {
		t := suite.Trial(ctx)
		op := t.Operation()
		t.Worker("a").Deliver(op)
		Expect(t.Settle()).To(harness.HaveEffects(op, 2, "payment"))
	})

	It("never fires", func(ctx SpecContext) {
		t := suite.Trial(ctx)
		t.Worker("a").Deliver(t.Operation())
		t.Inject(harness.Reset)
		Expect(t.Settle()).NotTo(harness.BreakRule("duplicate-effect"))
	})

	It("never settles", func(ctx SpecContext) {
		t := suite.Trial(ctx)
		t.Worker("a").Deliver(t.Operation())
	})
})
