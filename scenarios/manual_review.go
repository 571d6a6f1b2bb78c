package scenarios

import "github.com/retrydrill/retrydrill/harness"

var manualReview = scenario{"manual-review", "The outcome cannot be found out, and an operator reads the status.", func(s *stage) {
	if !s.hasDestination() {
		return
	}
	if !s.HasStatus {
		s.skip("", "There is no status to read. Add target.status.")
		return
	}
	for w := range s.eachWrite {
		if w.AfterWebhook || w.Free {
			continue
		}
		w.add("lookups-down", "Every response is lost and look-ups are down. The status must give an operator enough to go on.",
			func(t *harness.Trial, op harness.Operation) {
				if s.HasWebhook {
					t.WithholdWebhooks()
				}
				t.Inject(harness.Reset, w.on, harness.Throughout())
				t.Inject(harness.Unavailable, harness.OnLookups(), harness.Throughout())
				t.Worker("a").Deliver(op)
				t.Review(op)
			}).slow = true
	}
	s.skipIfEmpty("The delivery's writes cost nothing and may be repeated, so an unknown outcome needs no review.")
}}
