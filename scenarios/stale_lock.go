package scenarios

import "github.com/retrydrill/retrydrill/harness"

var staleLock = scenario{"stale-lock", "A worker is paused with a request in flight, and its lease runs out.", func(s *stage) {
	if !s.hasDestination() {
		return
	}
	if s.NoLease != "" {
		s.skip("", "%s", s.NoLease)
		return
	}
	if !s.takesSignals("") {
		return
	}
	for w := range s.eachWrite {
		stall := func(name string, point harness.Point, when string) {
			w.add(name, "SIGSTOP "+when+". The lease runs out, a second worker runs, and the first carries on.",
				func(t *harness.Trial, op harness.Operation) {
					gate := w.hold(t, op, point)
					t.Worker("a").Pause()
					t.Advance(s.PastLease)
					t.Worker("b").TakeOver(op)
					t.Worker("a").Resume()
					gate.Release()
				})
		}
		stall("before-commit", harness.BeforeKey, "with the request on its way")
		stall("after-commit", harness.AfterCommit, "between the commit and the response")
	}
}}
