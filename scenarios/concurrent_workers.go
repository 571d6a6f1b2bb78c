package scenarios

import "github.com/retrydrill/retrydrill/harness"

var concurrentWorkers = scenario{"concurrent-workers", "Two workers get one operation at the same time.", func(s *stage) {
	for w := range s.eachWrite {
		race := func(point harness.Point, when string) {
			w.add(string(point), "A second worker gets the operation while the first one's attempt is held "+when+".",
				func(t *harness.Trial, op harness.Operation) {
					gate := w.hold(t, op, point)
					t.Worker("b").Deliver(op)
					gate.Release()
				})
		}
		race(harness.BeforeKey, "before the destination takes it")
		race(harness.AfterKey, "between taking its key and committing")
		race(harness.AfterCommit, "after the commit")
	}
}}
