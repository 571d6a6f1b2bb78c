package user

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/scenarios"
)

var suite = scenarios.Register("retrydrill.yaml")

func TestUser(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "user")
}
