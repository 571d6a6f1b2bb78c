package scenarios

import "github.com/retrydrill/retrydrill/harness"

var webhookRace = scenario{"webhook-race", "A webhook arrives before the response, in place of it, or out of order.", func(s *stage) {
	if !s.takesWebhooks() {
		return
	}
	if s.Pays && s.HasStatus {
		s.raceSuccessPage()
	}
	for w := range s.eachWrite {
		if w.AfterWebhook || (!w.SendsWebhooks && !s.PaidFirst) {
			continue
		}
		w.add("before-response", "The events of a write arrive before its response does.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.holdWithRival(t, op, harness.AfterCommit)
				t.SendWebhooks(harness.InOrder)
				gate.Release()
			})

		w.add("in-place-of-response", "The events of a write arrive, and its response never does.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.holdWithRival(t, op, harness.AfterCommit)
				t.SendWebhooks(harness.InOrder)
				gate.Drop()
			})
	}

	s.raceLaterWrites()

	if s.Pays && !s.PaidFirst {
		s.add("after-redelivery", "The payer has paid, and starts over before the events of that payment arrive.", func(t *harness.Trial, op harness.Operation) {
			t.WithholdWebhooks()
			t.Worker("a").Deliver(op)
			t.Worker("a").Deliver(op)
			t.SendWebhooks(harness.InOrder)
		})
	}

	if s.Events < 2 {
		s.skip("out-of-order", "An operation has only one event, which has no order.")
		return
	}
	s.add("out-of-order", "The events arrive newest first.", func(t *harness.Trial, op harness.Operation) {
		t.WithholdWebhooks()
		t.Worker("a").Deliver(op)
		s.readStatus(t, op)
		t.SendWebhooks(harness.Reversed)
	})
}}

// raceLaterWrites lets the handler of an earlier write's events run while the delivery is about to make a later write.
func (s *stage) raceLaterWrites() {
	announced, earlier := false, len(s.variants)
	for w := range s.eachWrite {
		if announced && !w.AfterWebhook {
			w.add("before-later-write", "The events so far arrive while a later write is held before its commit.",
				func(t *harness.Trial, op harness.Operation) {
					gate := w.holdWithRival(t, op, harness.BeforeKey)
					t.SendWebhooks(harness.InOrder)
					s.readStatus(t, op) // so that it shows if the delivery then takes back what the handler has finished
					gate.Release()
				})
		}
		announced = announced || w.Announced
	}
	if len(s.variants) == earlier {
		s.skip("before-later-write", "The delivery makes no further write after one that sends an event.")
	}
}

// raceSuccessPage races the status with the webhook's handler, wherever one of the two can be held.
func (s *stage) raceSuccessPage() {
	const story = "The payer is back, and asks for the status while the webhook's handler waits for its "
	readStatus := func(t *harness.Trial, op harness.Operation) { t.Status(op) }
	sendEvents := func(t *harness.Trial, _ harness.Operation) { t.SendWebhooks(harness.InOrder) }
	for w := range s.eachWrite {
		if w.AfterWebhook {
			w.add("beside-status", story+"write.", func(t *harness.Trial, op harness.Operation) {
				gate := w.holdWithRival(t, op, harness.AfterCommit)
				t.Status(op)
				gate.Release()
			})
		}
	}
	if len(s.variants) == 0 && s.HandlerLooksUp {
		s.add("beside-status", story+"look-up.", s.raceAtLookup(sendEvents, readStatus))
	}
	if s.StatusLooksUp {
		s.add("during-status", "The payer is back, and the events arrive while the status waits for its look-up.", s.raceAtLookup(readStatus, sendEvents))
	}
	if len(s.variants) == 0 {
		s.skip("beside-status", "Neither the webhook's handler nor the status makes a request, so neither can be held while the other runs.")
	}
}

// raceAtLookup has an operation paid, and then plays the rival while the first look-up of the other is held.
func (s *stage) raceAtLookup(held, rival play) play {
	return func(t *harness.Trial, op harness.Operation) {
		s.start(t, "a", "b")
		t.WithholdWebhooks()
		t.Worker("a").Deliver(op)
		gate := t.Hold(harness.BeforeKey, harness.OnLookups())
		held(t, op)
		gate.Wait()
		rival(t, op)
		gate.Release()
	}
}
