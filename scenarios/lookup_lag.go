package scenarios

import (
	"slices"

	"github.com/retrydrill/retrydrill/harness"
)

var lookupLag = scenario{"lookup-lag", "The response is lost, and a look-up misses the effect.", func(s *stage) {
	if !s.hasDestination() {
		return
	}
	for w := range s.eachWrite {
		if w.Lags {
			w.add("once", "The response is lost, and the look-ups that may lag do not show the effect yet.",
				func(t *harness.Trial, op harness.Operation) {
					t.LagLookups()
					t.Inject(harness.Reset, w.on)
					t.Worker("a").Deliver(op)
				})

			w.add("whole-delivery", "Every response of the first delivery is lost, and the look-ups that may lag do not show the effect yet.",
				func(t *harness.Trial, op harness.Operation) {
					t.LagLookups()
					t.Inject(harness.Reset, w.on, harness.Throughout())
					t.Worker("a").Deliver(op)
				}).slow = true
		}
		if w.Paged {
			w.add("crowded", "The response is lost, and other people's objects have pushed the effect off a list's first page.",
				func(t *harness.Trial, op harness.Operation) {
					gate := w.hold(t, op, harness.AfterCommit)
					t.Crowd()
					gate.Drop()
				})
		}
	}
	if !slices.ContainsFunc(s.Writes, func(w harness.Write) bool { return w.Recipients == 0 }) {
		s.skip("", "SMTP has no look-up.")
	}
	if s.onlyReal() {
		s.skip("", needsFake, "made to lag")
	}
	if len(s.variants) == 0 {
		s.skip("", "The destination has no look-up that may lag or that comes in pages. If yours has, say so in its contract.")
	}
}}
