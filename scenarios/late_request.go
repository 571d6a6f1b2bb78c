package scenarios

import "github.com/retrydrill/retrydrill/harness"

var lateRequest = scenario{"late-request", "The client is cut off, and its request commits after the retries and look-ups.", func(s *stage) {
	for w := range s.eachWrite {
		w.inject("before-key", "The client is cut off. Its request reaches the destination after the retries and look-ups.", harness.Late)
		if w.Real {
			w.needsFake("after-key", heldWithKey)
		}
		if w.Keyed {
			w.inject("after-key", "The client is cut off. Its request keeps its key in flight during the retries, and then commits.",
				harness.LateWithKey).slow = true
		}
	}
}}
