package scenarios

import "github.com/retrydrill/retrydrill/harness"

var outage = scenario{"outage", "The destination is down or throttles, and reads no key.", func(s *stage) {
	for w := range s.eachWrite {
		if w.isMail() {
			w.mailOutage()
			continue
		}
		w.inject("503", "One attempt gets a 503.", harness.Unavailable)
		w.inject("429", "One attempt is throttled.", harness.Throttle).slow = true
		w.inject("503-lasting", "Attempts get 503 until the delivery ends.",
			harness.Unavailable, harness.Throughout()).slow = true
		w.inject("429-lasting", "Attempts are throttled until the delivery ends.",
			harness.Throttle, harness.Throughout()).slow = true
	}
}}
