package scenarios

import "github.com/retrydrill/retrydrill/harness"

var sameContent = scenario{"same-content", "Two operations have equal parameters. Both must happen.", func(s *stage) {
	s.pair(harness.SameParams, "", "Two operations with equal parameters")
	s.secondLost(harness.SameParams, "Two operations have equal parameters.")
}}

// pair adds the variants in which two operations that are alike must both happen.
func (s *stage) pair(likeness harness.Likeness, prefix, who string) {
	s.add(prefix+"in-turn", who+" are delivered one after the other.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Deliver(op)
			t.Worker("a").Deliver(t.OperationLike(op, likeness))
		})

	if len(s.Writes) == 0 {
		s.race(prefix+"at-once", who+" reach one worker at the same instant.", func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Race(op, t.Worker("a"), t.OperationLike(op, likeness))
		})
		return
	}
	s.add(prefix+"at-once", who+" overlap: the second is delivered before the first has its response.",
		func(t *harness.Trial, op harness.Operation) {
			gate := s.lastWrite().holdWithRival(t, op, harness.AfterCommit)
			t.Other().Deliver(t.OperationLike(op, likeness))
			gate.Release()
		})
}

// secondLost adds the variants in which a look-up for the second operation can only find the first one's effect.
func (s *stage) secondLost(likeness harness.Likeness, who string) {
	for w := range s.eachWrite {
		if !w.Required || w.AfterWebhook {
			continue
		}
		w.add("second-lost", who+" The first is done, and then the second one's requests are lost.",
			func(t *harness.Trial, op harness.Operation) {
				t.Worker("a").Deliver(op)
				// A target that sends nothing for the second operation has merged the two, which the rules find without the fault.
				t.Inject(harness.LoseRequest, w.on, harness.Throughout(), harness.Optional())
				t.Worker("a").Deliver(t.OperationLike(op, likeness))
			}).slow = true
	}
}
