package scenarios

import "github.com/retrydrill/retrydrill/harness"

var webhookRace = scenario{"webhook-race", "A webhook arrives before the response, in place of it, or out of order.", func(s *stage) {
	if !s.takesWebhooks() {
		return
	}
	for w := range s.eachWrite {
		if w.AfterWebhook || !w.destination().SendsWebhooks() {
			continue
		}
		w.add("before-response", "The events of a write arrive before its response does.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.hold(t, op, harness.AfterCommit)
				t.SendWebhooks(harness.InOrder)
				gate.Release()
			})

		w.add("in-place-of-response", "The events of a write arrive, and its response never does.",
			func(t *harness.Trial, op harness.Operation) {
				gate := w.hold(t, op, harness.AfterCommit)
				t.SendWebhooks(harness.InOrder)
				gate.Drop()
			})
	}

	s.add("out-of-order", "The events arrive newest first.", func(t *harness.Trial, op harness.Operation) {
		t.WithholdWebhooks()
		t.Worker("a").Deliver(op)
		t.SendWebhooks(harness.Reversed)
	})
}}
