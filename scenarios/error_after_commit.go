package scenarios

import "github.com/retrydrill/retrydrill/harness"

var errorAfterCommit = scenario{"error-after-commit", "The destination commits, and the answer is a 5xx.", func(s *stage) {
	for w := range s.eachWrite {
		if w.isMail() {
			s.skip(w.variantName("mail"), "In SMTP an error says that the mail was not taken, so a sender is right to send it again.")
			continue
		}
		story := "The destination commits and answers 500, which it stores with the key if its contract says so."
		if w.Real {
			story = "The service commits, and its answer is replaced by a 500."
		}
		w.inject("500", story, harness.ServerError)
		w.inject("502", "The destination commits, and a gateway answers 502 in HTML.", harness.BadGateway)
	}
}}
