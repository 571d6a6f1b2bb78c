package scenarios

import "github.com/retrydrill/retrydrill/harness"

var storeCrash = scenario{"store-crash", "A worker dies before or after each commit in its database, and a new one takes over.", func(s *stage) {
	if !s.takesSignals("") {
		return
	}
	for st := range s.eachCommit {
		crash := func(name string, point harness.Point, when string) {
			st.add(name, "SIGKILL "+when+". A new worker takes over.", func(t *harness.Trial, op harness.Operation) {
				gate, finishSlowJob := st.hold(t, op, point)
				t.Sender().Kill()
				gate.Drop()
				finishSlowJob()
				t.Other().TakeOver(op)
				if s.NoLease == "" && st.Stalled == 0 { // so that settling meets what the dead worker had claimed
					t.Advance(s.PastLease)
				}
			})
		}
		if !st.Polled {
			crash("before-commit", harness.BeforeStatement, "with a commit on its way to the database, which is dropped")
			s.variants[len(s.variants)-1].repeats = st.Follows
		}
		crash("after-commit", harness.AfterStatement, "between a commit in the database and its reply")
	}
	s.skipIfEmpty(s.NoStatements, "The clean runs have no commit in common in the database.")
}}
