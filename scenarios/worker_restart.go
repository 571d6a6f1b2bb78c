package scenarios

import "github.com/retrydrill/retrydrill/harness"

var workerRestart = scenario{"worker-restart", "A worker dies with a request in flight, and a new one takes over.", func(s *stage) {
	if len(s.Writes) == 0 {
		s.restartAfterLostReply()
		return
	}
	if !s.takesSignals("") {
		return
	}
	for w := range s.eachWrite {
		w.add("kill-before-commit", "SIGKILL with the request on its way, which is dropped. A new worker takes over.",
			func(t *harness.Trial, op harness.Operation) {
				w.crash(t, op, harness.BeforeKey)
				t.Worker("b").TakeOver(op)
			})

		w.add("kill-after-commit", "SIGKILL between the commit and the response. A new worker takes over.",
			func(t *harness.Trial, op harness.Operation) {
				w.crash(t, op, harness.AfterCommit)
				t.Worker("b").TakeOver(op)
			})

		w.add("term-after-commit", "SIGTERM after the commit, with the response withheld. A new worker takes over.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.hold(t, op, harness.AfterCommit)
				t.Worker("a").Terminate()
				gate.Drop()
				t.Worker("b").TakeOver(op)
			}).slow = true
	}
}}

// takesSignals skips the scenario, or the named variant, unless a signal to a worker reaches the sender of its requests.
func (s *stage) takesSignals(variant string) bool {
	if s.FromSetup {
		s.skip(variant, "The writes come from a process that setup left running, which no signal reaches. Run it under target.start. "+
			"If setup stores DRILL_URL for the workers, store DRILL_SHARED_URL instead, which needs Linux.")
	}
	return !s.FromSetup
}
