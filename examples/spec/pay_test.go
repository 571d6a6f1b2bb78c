package specs

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/retrydrill/retrydrill/harness"
)

var _ = It("pays once when it resumes a day after a crash", func(ctx SpecContext) {
	t := suite.Trial(ctx) // fresh, cleaned up, in the report
	op, gate := t.Operation(), t.Hold(harness.AfterCommit)
	t.Worker("a").Deliver(op)
	gate.Wait()
	t.Worker("a").Kill()
	t.Advance(25 * time.Hour)
	t.Worker("b").Deliver(op)
	Expect(t.Settle()).To(And(harness.BeRetrySafe(), harness.HaveEffects(op, 1)))
})
