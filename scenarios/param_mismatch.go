package scenarios

import "github.com/retrydrill/retrydrill/harness"

var paramMismatch = scenario{"param-mismatch", "The same id comes again with another amount and text.", func(s *stage) {
	if s.ParamsOnlyInPrepare {
		s.skip("", "Only target.prepare carries DRILL_AMOUNT or DRILL_TEXT, and it runs once. If target.deliver sends them too, name them in its text.")
		return
	}
	if s.ParamsOnlyInModel {
		s.skip("", "The amount and the text come from the model's script, and the agent's prompt has neither, so it may not see a change. "+
			"Put DRILL_AMOUNT or DRILL_TEXT in the prompt.")
		return
	}
	if !s.SendsParams && len(s.Writes) == 0 {
		s.skip("", "Neither target.deliver nor a row under effects has DRILL_AMOUNT or DRILL_TEXT. Pass one of them on, or list it in the rows.")
		return
	}
	if !s.SendsParams {
		s.skip("", "Another DRILL_AMOUNT and DRILL_TEXT change nothing in the target's requests. Pass one of them on.")
		return
	}
	deliverChanged := func(t *harness.Trial, op harness.Operation) {
		t.Worker("b").DeliverChanged(op)
		s.readStatus(t, op)
		if s.Revises {
			t.Worker("a").DeliverChanged(op)
		}
	}

	s.add("after-confirmed", "The operation succeeds. Its id comes again with another amount and text.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Deliver(op)
			deliverChanged(t, op)
		})

	if len(s.Writes) == 0 {
		s.add("after-unknown", "The operation succeeds, but its reply is lost. Its id comes again with another amount and text.",
			func(t *harness.Trial, op harness.Operation) {
				t.Worker("a").DeliverAndLoseReply(op)
				deliverChanged(t, op)
			})
		return
	}
	// Only once all its writes have committed can every correct target know the original parameters.
	w := s.lastWrite()
	s.add("after-unknown", "The operation commits, but every response is lost. Its id comes again with another amount and text.",
		func(t *harness.Trial, op harness.Operation) {
			t.Inject(harness.Reset, w.on, harness.Throughout())
			t.Worker("a").Deliver(op)
			deliverChanged(t, op)
		}).slow = true
}}
