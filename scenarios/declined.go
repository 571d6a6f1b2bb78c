package scenarios

import "github.com/retrydrill/retrydrill/harness"

var declined = scenario{"declined", "The destination refuses for good, and the cause then goes away.", func(s *stage) {
	for w := range s.eachWrite {
		w.inject("once", "The attempt is declined after its key is taken. A new attempt would succeed.", harness.Decline)
	}
}}
