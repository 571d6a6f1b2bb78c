package scenarios

import "github.com/retrydrill/retrydrill/harness"

var lostRequest = scenario{"lost-request", "The request is cut before the destination takes it.", func(s *stage) {
	for w := range s.eachWrite {
		w.inject("once", "The request is lost. To the client it looks just like a lost response.", harness.LoseRequest)
		w.inject("whole-delivery", "Every request is lost until the delivery ends.", harness.LoseRequest, harness.Throughout()).slow = true
	}
}}
