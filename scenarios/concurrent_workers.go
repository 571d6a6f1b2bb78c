package scenarios

import "github.com/retrydrill/retrydrill/harness"

var concurrentWorkers = scenario{"concurrent-workers", "Two workers get one operation at the same time.", func(s *stage) {
	if len(s.Writes) == 0 {
		s.racingCallers()
		s.skip("at-once", "Without a destination, this trial is called two-workers.")
		return
	}
	s.race("at-once", "A double click: two workers get the operation at the same instant.", func(t *harness.Trial, op harness.Operation) {
		t.Worker("a").Race(op, t.Worker("b"), op)
	})
	for w := range s.eachWrite {
		race := func(point harness.Point, when string) {
			w.add(string(point), "A second worker gets the operation while the first one's attempt is held "+when+".",
				func(t *harness.Trial, op harness.Operation) {
					gate := w.holdWithRival(t, op, point)
					t.Other().Deliver(op)
					gate.Release()
				})
		}
		race(harness.BeforeKey, "before the destination takes it")
		switch {
		case w.Real:
			w.needsFake("after-key", heldWithKey)
		case w.Keyed:
			race(harness.AfterKey, "between taking its key and committing")
		default:
			s.skip(w.variantName("after-key"), "The destination has no keys, so the trial could not differ from before-key.")
		}
		race(harness.AfterCommit, "after the commit")

		// The second worker starts only now, so that one which takes over running jobs as it starts does so here.
		w.add("long-hold", "A second worker gets the operation, and the first one's attempt is held for longer than timeouts.hang.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.hold(t, op, harness.BeforeKey, harness.Long())
				t.Other().Deliver(op)
				gate.Release()
			}).slow = true
	}
}}
