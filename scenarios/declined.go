package scenarios

import "github.com/retrydrill/retrydrill/harness"

var declined = scenario{"declined", "The destination refuses for good, and the cause then goes away.", func(s *stage) {
	for w := range s.eachWrite {
		if w.Real {
			w.needsFake("once", "made to decline a write")
			continue
		}
		if w.isMail() {
			w.inject("once", "The mail gets a 554. A new attempt would succeed.", harness.Decline)
			w.refuseRecipient("One recipient gets a 550, and the others are taken. A new attempt would succeed.", harness.DeclineRecipient)
			continue
		}
		w.inject("once", "The attempt is declined after its key is taken. A new attempt would succeed.", harness.Decline)
		switch {
		case !w.DeclinesLater:
		case s.HasWebhook && s.HasStatus:
			w.inject("after-accepting", "The attempt is accepted, and then a webhook says that it failed.", harness.DeclineLater)
		default:
			s.skip(w.variantName("after-accepting"), "Only a webhook tells that an accepted write failed. Add target.webhook and target.status.")
		}
	}
}}
