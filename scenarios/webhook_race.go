package scenarios

import "github.com/retrydrill/retrydrill/harness"

var webhookRace = scenario{"webhook-race", "A webhook arrives before the response, in place of it, or out of order.", func(s *stage) {
	if !s.takesWebhooks() {
		return
	}
	for w := range s.eachWrite {
		if w.AfterWebhook && s.Pays && s.HasStatus {
			w.add("beside-status", "The payer is back, and asks for the status while the webhook's handler waits for its write.",
				func(t *harness.Trial, op harness.Operation) {
					gate := w.holdWithRival(t, op, harness.AfterCommit)
					t.Status(op)
					gate.Release()
				})
		}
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
