package scenarios

import "github.com/retrydrill/retrydrill/harness"

var sameContent = scenario{"same-content", "Two operations have equal parameters. Both must happen.", func(s *stage) {
	s.pair(harness.SameParams, "", "Two operations with equal parameters")
}}

// pair adds the variants in which two operations that are alike must both happen.
func (s *stage) pair(likeness harness.Likeness, prefix, who string) {
	s.add(prefix+"in-turn", who+" are delivered one after the other.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Deliver(op)
			t.Worker("a").Deliver(t.OperationLike(op, likeness))
		})

	s.add(prefix+"at-once", who+" overlap: the second is delivered before the first has its response.",
		func(t *harness.Trial, op harness.Operation) {
			gate := s.lastWrite().hold(t, op, harness.AfterCommit)
			t.Worker("b").Deliver(t.OperationLike(op, likeness))
			gate.Release()
		})
}
