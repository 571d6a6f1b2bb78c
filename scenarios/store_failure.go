package scenarios

import "github.com/retrydrill/retrydrill/harness"

var storeFailure = scenario{"store-failure", "The target's database is cut off, loses a reply, or refuses to commit.", func(s *stage) {
	if !s.HasStore {
		s.skip("", "%s", s.NoStatements)
		return
	}
	for w := range s.eachWrite {
		if w.StoreUnusedAfter {
			s.skip(w.variantName("after-commit"), "The operation did not use its database after this write in the clean run, so it would not feel the fault.")
			continue
		}
		w.add("after-commit", "The response arrives, but the database is cut off for a while, so it cannot be saved.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.hold(t, op, harness.AfterCommit)
				t.CutStore()
				gate.Release()
				t.RestoreStore()
			})
	}

	if s.NoStatements != "" {
		s.skip("read-only", "%s", s.NoStatements)
		return
	}
	if s.CommitsOnDelivery {
		s.add("read-only", "The database refuses writes from before the delivery until it has ended.", func(t *harness.Trial, op harness.Operation) {
			s.start(t, "a")
			t.ReadOnlyStore()
			t.Worker("a").Deliver(op)
			t.RestoreStore()
		})
	} else {
		s.skip("read-only", "The delivery committed nothing in its database in the clean run, so it would not feel the fault.")
	}

	for st := range s.eachStatement {
		inject := func(name, story string, fault harness.Fault) {
			st.add(name, story, func(t *harness.Trial, op harness.Operation) {
				finishSlowJob := st.reach(t, op, func() { t.Inject(fault, st.on) })
				finishSlowJob()
			})
		}
		if !st.Commits {
			if st.Deadlocks && !st.Polled {
				// A target that repeats only the failed statement has lost its record of the operation, which only a repeat shows.
				st.add("serialization", "A write loses a deadlock, and its whole transaction is rolled back. Then the operation comes again.",
					func(t *harness.Trial, op harness.Operation) {
						finishSlowJob := st.reach(t, op, func() { t.Inject(harness.SerializationFailure, st.on) })
						finishSlowJob()
						t.Worker("a").Deliver(op)
					})
			}
			continue
		}
		// Drivers tell a closed connection from a reset one, and some take the first for proof that nothing ran.
		inject("reply-closed", "The database commits, and the connection is closed in place of its reply.", harness.Close)
		inject("reply-reset", "The database commits, and the connection is reset in place of its reply.", harness.Reset)
		if !st.Pipelined && !st.Polled {
			inject("serialization", "A commit fails with a serialization failure, and is rolled back.", harness.SerializationFailure)
		}
	}
}}
