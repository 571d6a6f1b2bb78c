package scenarios

import (
	"time"

	"github.com/retrydrill/retrydrill/harness"
)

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

	const nextDay = 25 * time.Hour
	if s.RetryHorizon > 0 && s.RetryHorizon < nextDay {
		s.skip("next-day", "Callers give up after %s (retry_horizon).", inWords(s.RetryHorizon))
		return
	}
	var longest time.Duration
	for _, w := range s.Writes {
		longest = max(longest, w.PastKeyLife)
	}
	s.add("next-day", "The operation succeeds, and comes again 25 hours later. If callers give up sooner, set target.retry_horizon.",
		func(t *harness.Trial, op harness.Operation) {
			t.Worker("a").Deliver(op)
			t.Advance(nextDay)
			t.Worker("a").Deliver(op)
		}).repeats = longest == nextDay // it is then key-expiry/after-success
}}
