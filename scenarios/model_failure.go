package scenarios

import "github.com/retrydrill/retrydrill/harness"

var modelFailure = scenario{"model-failure", "A turn of the agent's model fails, after the tools of earlier turns have run.", func(s *stage) {
	for n := range s.eachTurn {
		n.inject("error", "The model answers with an error that its SDK does not retry.", harness.ServerError)
		n.inject("outage", "The model is overloaded until the delivery ends, so its SDK's retries do not help.", harness.Unavailable, harness.Throughout())
		n.inject("cut-stream", "The model's answer stops half way.", harness.CutBody)
		if len(n.Tools) > 0 {
			n.inject("bad-call", "The model runs out of tokens half way through a call.", harness.BadCall)
		}
		if s.takesSignals(n.variantName("kill")) {
			n.add("kill", "SIGKILL while the agent waits for its model. A new worker takes over.", func(t *harness.Trial, op harness.Operation) {
				gate := t.Hold(harness.BeforeAnswer, n.on)
				t.Worker("a").Deliver(op)
				gate.Wait()
				t.Sender().Kill()
				gate.Drop()
				t.Worker("b").TakeOver(op)
			})
		}
	}
	s.skipIfEmpty(noModel)
}}
