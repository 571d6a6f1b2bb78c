package scenarios

import "github.com/retrydrill/retrydrill/harness"

func (w write) isMail() bool { return w.Recipients > 0 }

// mailOutage adds the variants in which a mail server says to try again later.
func (w write) mailOutage() {
	w.inject("451", "One mail gets a 451.", harness.Unavailable)
	w.inject("421", "One mail gets a 421, and its connection is closed.", harness.Throttle)
	w.inject("451-lasting", "Mails get 451 until the delivery ends.", harness.Unavailable, harness.Throughout()).slow = true
	w.inject("421-lasting", "Mails get 421 until the delivery ends.", harness.Throttle, harness.Throughout()).slow = true
	w.refuseRecipient("One recipient gets a 450, and the others are taken.", harness.DeferRecipient)
}

// refuseRecipient adds the variant in which only some of a mail's recipients are taken.
func (w write) refuseRecipient(story string, fault harness.Fault) {
	if w.Recipients < 2 {
		w.stage.skip(w.variantName("one-recipient"), "The mail has one recipient, so none can be refused while others are taken.")
		return
	}
	w.inject("one-recipient", story, fault)
}
