package stripe

import (
	"cmp"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// isDeclined recognises Stripe's test values for a card that is declined.
func isDeclined(sent fields.Map) bool {
	return strings.Contains(strings.ToLower(sent.Text("payment_method")+sent.Text("source")), "chargedeclined")
}

// testName is the test value that a card stands for, also once it has been saved under an id of its own.
func (c *call) testName(card fields.Map) string {
	id := cmp.Or(card.Text("payment_method"), card.Text("source"))
	if saved := cmp.Or(c.get(methodObject, id), c.get(sourceKind(id), id)); saved != nil {
		return cmp.Or(saved.Hidden.Text(hiddenTestName), id)
	}
	return id
}

// failsToPay also recognises the test card that can be saved, and is declined only when it is charged.
func (c *call) failsToPay(card fields.Map) bool {
	return isDeclined(card) || strings.Contains(c.testName(card), "chargeCustomerFail")
}

// failsNow reports whether confirming an intent with a card is declined.
func (c *call) failsNow(card fields.Map) bool {
	return c.failsToPay(card) || (c.needsAction(card) && c.cannotAct())
}

// decline leaves behind what Stripe keeps of a declined request, and words its refusal.
type decline func(*call) *provider.Refusal

// declining lets the harness's own decline of a route do that too.
func declining(route provider.Route, do decline) provider.Route {
	route.Decline = func(s *store.Store, r *provider.Request) *provider.Refusal {
		c := newCall(s, r)
		c.writes = true
		return do(c)
	}
	return route
}

func cardDeclined(details fields.Map) *provider.Refusal {
	refused := provider.Refusef(provider.Declined, 0, "Your card was declined.")
	refused.Details = details
	return refused
}

func (c *call) failedCharge(sent fields.Map) *store.Object {
	failed := c.newCharge("", sent, false)
	failed.Fields.Merge(fields.Map{
		"status": "failed", "paid": false, "failure_code": "card_declined", "failure_message": "Your card was declined.", "receipt_url": nil,
		"outcome": fields.Map{"network_status": "declined_by_network", "reason": "generic_decline", "seller_message": nil, "type": "issuer_declined"},
	})
	// Without the payer, whatever a list shows has counted as a payment, and a target may rely on that.
	failed.Hidden[hiddenNoList] = !c.payer
	return failed
}

func declineNewCharge(c *call) *provider.Refusal {
	return cardDeclined(fields.Map{"charge": c.failedCharge(c.sent).ID})
}

func declineNewIntent(c *call) *provider.Refusal {
	if !c.sent.Flag("confirm") {
		return nil
	}
	intent := c.newIntent("", c.sent)
	intent.Hidden[hiddenNoList] = !c.payer
	return c.failIntent(intent)
}

func declineConfirmation(c *call) *provider.Refusal {
	intent, refused := c.findIn(intentObject, "confirmed", unconfirmed...)
	if refused != nil {
		return nil
	}
	setFields(intent, pick(c.sent, "payment_method"))
	return c.failIntent(intent)
}

// declineNewSubscription fails the first payment. By default Stripe then answers 200, with a subscription that is incomplete.
func declineNewSubscription(c *call) *provider.Refusal {
	chargesNow := c.sent.Text("collection_method") != "send_invoice" && c.trialEnd(c.sent) == 0
	if !chargesNow || c.lacksCard(c.sent) || cmp.Or(c.sent.Text("payment_behavior"), "allow_incomplete") != "allow_incomplete" {
		return nil
	}
	lines, refused := c.firstLines()
	if refused != nil || total(lines) == 0 {
		return nil
	}
	subscription, invoice := c.subscribe(c.sent, lines, false)
	subscription.Hidden[hiddenNoList] = !c.payer
	if intent := c.openIntentOf(invoice); intent != nil {
		intent.Hidden[hiddenNoList] = !c.payer
		c.failIntent(intent)
	}
	declined := cardDeclined(nil)
	declined.Incomplete = new(c.show(subscription.Fields))
	return declined
}

// failIntent leaves an intent in need of another payment method.
func (c *call) failIntent(intent *store.Object) *provider.Refusal {
	failed := c.failedCharge(intent.Fields)
	failed.Fields["payment_intent"] = intent.ID
	details := declinedError()
	if !c.failsToPay(intent.Fields) && c.needsAction(intent.Fields) && c.cannotAct() {
		details = authenticationError()
	}
	details["charge"] = failed.ID
	failed.Fields.Merge(fields.Map{"failure_code": details["code"], "failure_message": details["message"]})
	if method := intent.Fields.Text("payment_method"); method != "" {
		details["payment_method"] = cmp.Or(c.get(methodObject, method), c.build(methodObject, method, nil)).Fields.Clone()
	}
	intent.Fields["last_payment_error"] = details.Clone()
	intent.Fields.Merge(fields.Map{"status": "requires_payment_method", "payment_method": nil, "next_action": nil, "latest_charge": failed.ID})
	details["payment_intent"] = intent.Fields.Clone()
	return cardDeclined(details)
}

func declinedError() fields.Map {
	return fields.Map{"type": "card_error", "code": "card_declined", "decline_code": "generic_decline", "message": "Your card was declined."}
}
