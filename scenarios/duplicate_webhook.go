package scenarios

import (
	"slices"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/fake"
)

var duplicateWebhook = scenario{"duplicate-webhook", "One event arrives twice.", func(s *stage) {
	if !s.takesWebhooks() {
		return
	}
	repeat := func(name, story string, how harness.Sending) {
		s.add(name, story, func(t *harness.Trial, op harness.Operation) {
			t.WithholdWebhooks()
			t.Worker("a").Deliver(op)
			t.SendWebhooks(harness.InOrder)
			t.SendWebhooks(how)
		})
	}
	repeat("in-turn", "Every event is handled, and then arrives again.", harness.Again)
	repeat("new-envelope", "Every event is handled, and the same news arrives again under a new event id.", harness.Rewrapped)

	// Only a handler that writes can be held, or be made to fail, from outside.
	var handler write
	for w := range s.eachWrite {
		if w.AfterWebhook && handler.n == 0 {
			handler = w
		}
	}
	withheld := func(name, story string, steps func(*harness.Trial)) {
		s.add(name, story, func(t *harness.Trial, op harness.Operation) {
			t.WithholdWebhooks()
			t.Worker("a").Deliver(op)
			steps(t)
		})
	}
	if handler.n == 0 {
		withheld("at-once", "Every event reaches two workers at the same time.", func(t *harness.Trial) {
			t.SendWebhooks(harness.Twice)
		})
		s.skip("after-failure", "The webhook's handler makes no write, so its handling cannot be made to fail.")
		return
	}

	withheld("at-once", "An event reaches a second worker while the first one's handling is held at its write.", func(t *harness.Trial) {
		gate := t.Hold(harness.BeforeKey, handler.on)
		t.SendWebhooks(harness.Twice)
		gate.Wait()
		gate.Release()
	})
	withheld("after-failure", "The handler's write meets an outage. The event comes again if it was not acknowledged.", func(t *harness.Trial) {
		t.Inject(harness.Unavailable, handler.on, harness.Throughout())
		t.SendWebhooks(harness.InOrder)
	})
	withheld("after-crash", "The worker is killed while it handles an event, which then comes again.", func(t *harness.Trial) {
		gate := t.Hold(harness.BeforeKey, handler.on)
		t.SendWebhooks(harness.InOrder)
		gate.Wait()
		t.Worker("a").Kill()
		gate.Drop()
	})
}}

// takesWebhooks skips the scenario unless the target gets events.
func (s *stage) takesWebhooks() bool {
	switch {
	case s.target.Webhook == "":
		s.skip("", "The target takes no webhooks. If it has a path for them, add target.webhook.")
	case !slices.ContainsFunc(s.run.Config.Contracts, (*fake.Contract).SendsWebhooks):
		s.skip("", "The destination sends no webhooks.")
	default:
		return true
	}
	return false
}
