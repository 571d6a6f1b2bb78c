package scenarios

import "github.com/retrydrill/retrydrill/harness"

var modelRepeats = scenario{"model-repeats", "The model calls a tool again, under a new call id.", func(s *stage) {
	if len(s.Turns) == 0 {
		s.skip("", noModel)
	}
	for n := range s.eachTurn {
		if !n.Answered {
			continue
		}
		n.inject("same-arguments", "The model gets a tool's result, and makes the same call under a new id.", harness.RepeatCall)
		if n.Reorders {
			n.inject("reordered", "The model makes the call again under a new id, with its arguments in another order.", harness.ReorderCall)
		} else {
			s.skip(n.variantName("reordered"), "The turn has one call with at most one argument, so there is no other order.")
		}
		if n.Writes {
			n.add("after-lost-response", "A tool's responses are lost. The model gets its result, and calls it again.",
				func(t *harness.Trial, op harness.Operation) {
					gate := t.Hold(harness.BeforeAnswer, n.on)
					t.Worker("a").Deliver(op)
					gate.Wait()
					t.Inject(harness.Reset, harness.Throughout())
					t.Inject(harness.RepeatCall, n.on, harness.Optional()) // an agent may stop at a tool's error
					gate.Release()
				})
		}
	}
	s.skipIfEmpty("The agent never gave the model a tool's result, so the model has no occasion to call again.")
}}
