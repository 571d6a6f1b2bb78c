package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/harness"
)

const noModel = "The config has no model. To drill an agent's own loop, script its model under model.turns."

// turn is one of the model's turns in the clean run, as a place for a fault.
type turn struct {
	harness.Turn
	stage *stage
	on    harness.Option
}

// eachTurn yields every turn that the clean run asked for.
func (s *stage) eachTurn(yield func(turn) bool) {
	for _, asked := range s.Turns {
		earlier := len(s.variants)
		more := yield(turn{asked, s, harness.OnTurn(asked.N)})
		s.spareFrom(earlier, asked.Spared)
		if !more {
			return
		}
	}
}

// variantName leaves the plain name to the first turn.
func (n turn) variantName(name string) string {
	if n.N == 1 {
		return name
	}
	return fmt.Sprintf("%s-turn-%d", name, n.N)
}

// add adds a variant that tries its fault on this turn.
func (n turn) add(name, story string, steps play) {
	tools := strings.Join(slices.Compact(slices.Clone(n.Tools)), ", ")
	n.stage.add(n.variantName(name), story, steps).write = fmt.Sprintf("turn %d of %d: %s", n.N, len(n.stage.Turns), cmp.Or(tools, "a text"))
}

// inject adds a variant with one delivery, which meets a fault at this turn.
func (n turn) inject(name, story string, fault harness.Fault, options ...harness.Option) {
	n.add(name, story, func(t *harness.Trial, op harness.Operation) {
		t.Inject(fault, append([]harness.Option{n.on}, options...)...)
		t.Worker("a").Deliver(op)
	})
}
