package scenarios

import "github.com/retrydrill/retrydrill/harness"

var storeFailure = scenario{"store-failure", "The destination commits, and the target's database is cut off.", func(s *stage) {
	if !s.HasPostgres {
		s.skip("", "The harness does not hold the target's database. For one on PostgreSQL, add postgres: true.")
		return
	}
	for w := range s.eachWrite {
		w.add("after-commit", "The response arrives, but the database is cut off for a while, so it cannot be saved.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.hold(t, op, harness.AfterCommit)
				t.CutStore()
				gate.Release()
				t.RestoreStore()
			})
	}
}}
