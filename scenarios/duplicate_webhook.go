package scenarios

import "github.com/retrydrill/retrydrill/harness"

var duplicateWebhook = scenario{"duplicate-webhook", "One event arrives twice.", func(s *stage) {
	if !s.takesWebhooks() {
		return
	}
	repeat := func(name, story string, how harness.Sending) {
		s.add(name, story, func(t *harness.Trial, op harness.Operation) {
			t.WithholdWebhooks()
			t.Worker("a").Deliver(op)
			t.SendWebhooks(harness.InOrder)
			s.readStatus(t, op)
			t.SendWebhooks(how)
		})
	}
	repeat("in-turn", "Every event is handled, and then arrives again.", harness.Again)
	if s.Envelopes {
		repeat("new-envelope", "Every event is handled, and the same news arrives again under a new event id.", harness.Rewrapped)
	} else {
		s.skip("new-envelope", "This destination's events keep their ids, so the trial could not differ from in-turn.")
	}

	withheld := func(name, story string, steps func(*harness.Trial)) {
		s.add(name, story, func(t *harness.Trial, op harness.Operation) {
			t.WithholdWebhooks()
			t.Worker("a").Deliver(op)
			steps(t)
		})
	}
	request, found := s.handlersRequest()
	if !found {
		withheld("at-once", "Every event reaches two workers at the same time.", func(t *harness.Trial) {
			t.SendWebhooks(harness.Twice)
		})
		s.skip("after-failure", "The webhook's handler makes no request, so its handling cannot be made to fail.")
		return
	}

	withheld("at-once", "An event reaches a second worker while the first one's handling is held at its request.", func(t *harness.Trial) {
		gate := t.Hold(harness.BeforeKey, request)
		t.SendWebhooks(harness.Twice)
		gate.Wait()
		gate.Release()
	})
	withheld("after-failure", "The handler's request meets an outage. The event comes again if it was not acknowledged.", func(t *harness.Trial) {
		t.Inject(harness.Unavailable, request, harness.Throughout())
		t.SendWebhooks(harness.InOrder)
	})
	withheld("after-crash", "The worker is killed while it handles an event, which then comes again.", func(t *harness.Trial) {
		gate := t.Hold(harness.BeforeKey, request)
		t.SendWebhooks(harness.InOrder)
		gate.Wait()
		t.Sender().Kill()
		gate.Drop()
	})
}}

// handlersRequest selects where a webhook's handler can be held, or be made to fail, from outside: at its first write,
// or else at a look-up.
func (s *stage) handlersRequest() (request harness.Option, found bool) {
	for w := range s.eachWrite {
		if w.AfterWebhook {
			return w.on, true
		}
	}
	return harness.OnLookups(), s.HandlerLooksUp
}

// takesWebhooks skips the scenario unless the target gets events.
func (s *stage) takesWebhooks() bool {
	switch {
	case !s.Pays && !s.hasDestination():
	case !s.HasWebhook:
		s.skip("", "The target takes no webhooks. If it has a path for them, add target.webhook.")
	case s.Events == 0:
		s.skip("", "The destination sends no webhooks for the clean run's writes.")
	default:
		return true
	}
	return false
}
