package scenarios

import "github.com/retrydrill/retrydrill/harness"

var redelivery = scenario{"redelivery", "The operation is delivered again after it has succeeded.", func(s *stage) {
	s.add("same-worker", "The operation succeeds, and comes again to the same worker.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Deliver(op)
			s.readStatus(t, op)
			t.Worker("a").Deliver(op)
		})

	s.add("other-worker", "The operation succeeds, and comes again to another worker.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Deliver(op)
			s.readStatus(t, op)
			t.Worker("b").Deliver(op)
		})
}}
