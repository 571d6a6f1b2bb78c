package scenarios

import (
	"slices"

	"github.com/retrydrill/retrydrill/harness"
)

const (
	needsFake   = "A real service cannot be %s. That takes a fake: describe the API in a contract."
	heldWithKey = "stopped between taking a key and committing"
)

// needsFake skips a variant that would have to reach into a real service.
func (w write) needsFake(name, cannotBe string) {
	w.stage.skip(w.variantName(name), needsFake, cannotBe)
}

// onlyReal reports whether every write goes to a real service.
func (s *stage) onlyReal() bool {
	return !slices.ContainsFunc(s.Writes, func(w harness.Write) bool { return !w.Real })
}
