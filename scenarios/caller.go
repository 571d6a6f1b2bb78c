package scenarios

import "github.com/retrydrill/retrydrill/harness"

// Without a destination the faults lie between the target and its caller, which is the harness.

// lostReplies adds the variants in which the caller gets no reply, and tries again.
func (s *stage) lostReplies() {
	s.add("reply", "The worker answers, and the reply is lost. The caller tries again.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").DeliverAndLoseReply(op)
			t.Worker("a").Deliver(op)
		})
	s.add("reply-other-worker", "The worker answers, and the reply is lost. The caller's next try reaches another worker.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").DeliverAndLoseReply(op)
			t.Worker("b").Deliver(op)
		})
	if !s.DeliversByHTTP {
		s.skip("hang-up", "Only the caller of an http action has a connection to drop.")
		return
	}
	s.add("hang-up", "The caller drops its connection as soon as its request is sent, and tries again at once.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").DeliverAndHangUp(op)
			t.Worker("a").Deliver(op)
		})
}

// racingCallers adds the variants in which two callers send one operation.
func (s *stage) racingCallers() {
	s.race("two-workers", "Two workers get the operation at the same instant.", func(t *harness.Trial, op harness.Operation) {
		t.Worker("a").Race(op, t.Worker("b"), op)
	})
	if !s.LongLived {
		s.skip("one-worker", "Each delivery is a process of its own, so the trial could not differ from two-workers.")
		return
	}
	s.race("one-worker", "One worker gets the operation twice at the same instant.", func(t *harness.Trial, op harness.Operation) {
		t.Worker("a").Race(op, t.Worker("a"), op)
	})
}

// race adds a variant whose deliveries race, or says why they cannot.
func (s *stage) race(name, story string, steps play) {
	if s.NoRace != "" {
		s.skip(name, "%s", s.NoRace)
		return
	}
	s.add(name, story, steps)
}

// restartAfterLostReply adds the variant in which the record of an operation must outlive its worker.
func (s *stage) restartAfterLostReply() {
	if !s.LongLived {
		s.skip("", "Each delivery is a process of its own, so the trial could not differ from lost-response.")
		return
	}
	s.add("after-lost-reply", "The reply is lost, and the worker is killed and started again. The caller tries again.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").DeliverAndLoseReply(op)
			t.Worker("a").Kill()
			t.Worker("a").Deliver(op)
		})
}
