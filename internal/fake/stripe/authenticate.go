package stripe

import (
	"regexp"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

var challengedCard = regexp.MustCompile(`threeDSecure2?Required|authenticationRequired`)

// needsAction recognises the test cards that ask for 3-D Secure. The one named OnSetup stops asking once a setup intent has saved it.
func (c *call) needsAction(card fields.Map) bool {
	name := c.testName(card)
	if saved := c.get(methodObject, card.Text("payment_method")); saved != nil && saved.Hidden.Flag(hiddenSetUp) {
		return name != "pm_card_authenticationRequiredOnSetup" && challengedCard.MatchString(name)
	}
	return challengedCard.MatchString(name)
}

// cannotAct reports whether the request says that no customer is there to authenticate.
func (c *call) cannotAct() bool {
	return (c.sent.Has("off_session") && !isFalse(c.sent, "off_session")) || c.sent.Flag("error_on_requires_action")
}

// requireAction leaves a payment intent or a setup intent for the customer to authenticate.
func (c *call) requireAction(intent *store.Object) {
	next := fields.Map{"type": "use_stripe_sdk", "use_stripe_sdk": fields.Map{"type": "three_d_secure_redirect"}}
	if back := c.sent.Text("return_url"); back != "" {
		page := "https://hooks.stripe.com/3d_secure_2/hosted?" + intent.Kind + "_client_secret=" + intent.Fields.Text("client_secret")
		next = fields.Map{"type": "redirect_to_url", "redirect_to_url": fields.Map{"return_url": back, "url": page}}
	}
	intent.Fields["status"], intent.Fields["next_action"] = "requires_action", next
	c.emit(intent.Kind+".requires_action", intent)
}

func authenticationError() fields.Map {
	return fields.Map{
		"type": "card_error", "code": "authentication_required", "decline_code": "authentication_required",
		"message": "Your card was declined, because this payment needs the customer to authenticate.",
	}
}

// checkCollectable refuses to pay an invoice with a card that fails, or that needs the customer.
func (c *call) checkCollectable(card fields.Map) *provider.Refusal {
	switch {
	case c.failsToPay(card):
		return cardDeclined(nil)
	case c.needsAction(card):
		return cardDeclined(authenticationError()).Coded("invoice_payment_intent_requires_action", "")
	}
	return nil
}

// challenge makes an invoice's intent wait for the customer, if its card asks for 3-D Secure.
func (c *call) challenge(invoice *store.Object, card fields.Map) {
	if intent := c.openIntentOf(invoice); intent != nil && !c.failsToPay(card) && c.needsAction(card) {
		intent.Fields["payment_method"] = card["payment_method"]
		c.requireAction(intent)
		c.emit("invoice.payment_action_required", invoice)
	}
}
