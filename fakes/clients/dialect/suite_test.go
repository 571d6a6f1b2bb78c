package dialect

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/scenarios"
)

func TestARegisteredDialectCanBeDrilled(t *testing.T) {
	need.Command(t, "curl")
	t.Setenv("RETRYDRILL_OUT", t.TempDir())
	suite := scenarios.Register("testdata/retrydrill.yaml")
	It("ships once after a lost response", func(ctx SpecContext) {
		trial := suite.Trial(ctx)
		op := trial.Operation()
		trial.Inject(harness.Reset)
		trial.Worker("a").Deliver(op)
		Expect(trial.Settle()).To(And(harness.BeRetrySafe(), harness.HaveEffects(op, 1)))
	})
	RegisterFailHandler(Fail)
	config, _ := GinkgoConfiguration()
	config.LabelFilter = "!retrydrill" // leaves out the built-in scenarios
	RunSpecs(t, "courier", config)
}
