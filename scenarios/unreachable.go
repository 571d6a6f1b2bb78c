package scenarios

import "github.com/retrydrill/retrydrill/harness"

var unreachable = scenario{"unreachable", "No connection is made, so the sender can know that nothing happened.", func(s *stage) {
	if !s.hasDestination() {
		return
	}
	down := func(name, story string, fault harness.Fault) {
		s.add(name, story, func(t *harness.Trial, op harness.Operation) {
			s.start(t, "a")
			t.Inject(fault)
			t.Worker("a").Deliver(op)
		}).slow = true
	}
	down("refused", "Connections are refused until the delivery ends, or for "+inWords(s.Delay)+".", harness.Refused)
	down("timeout", "Attempts to connect get no answer until the delivery ends or timeouts.hang has passed.", harness.ConnectTimeout)
}}
