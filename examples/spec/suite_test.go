package specs

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/retrydrill/retrydrill/scenarios"
)

var suite = scenarios.Register("../reference/retrydrill.yaml") // the built-in scenarios and the report

func TestChaos(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "chaos")
}
