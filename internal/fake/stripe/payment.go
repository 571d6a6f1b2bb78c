package stripe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

var unconfirmed = []string{"requires_payment_method", "requires_confirmation", "requires_action"}

// chargeIDOf lets a payment's effect name its charge before a confirmation has made it.
func chargeIDOf(intent *store.Object) string { return "ch_" + strings.TrimPrefix(intent.ID, "pi_") }

func setMoney(o *store.Object, sent fields.Map) {
	o.Fields["amount"], o.Fields["currency"] = sent.Number("amount"), strings.ToLower(sent.Text("currency"))
}

// newIntent makes an intent that is no effect yet.
func (c *call) newIntent(id string, sent fields.Map) *store.Object {
	intent := c.add(intentObject, id, sent)
	setMoney(intent, sent)
	c.awaitConfirmation(intent)
	return intent
}

// awaitConfirmation completes a new payment intent or setup intent.
func (c *call) awaitConfirmation(intent *store.Object) {
	intent.Fields["client_secret"], intent.Hidden[hiddenPayable] = intent.ID+"_secret_"+c.store.NewID("", 24), c.payer
	if intent.Fields.Has("payment_method") {
		intent.Fields["status"] = "requires_confirmation"
	}
}

// countPayment enters an intent as the payment that it is.
func (c *call) countPayment(intent *store.Object, e history.Effect) {
	e.Kind, e.Amount, e.Aliases = "payment", intent.Fields.Number("amount"), append(e.Aliases, chargeIDOf(intent))
	if invoice := c.get(invoiceObject, intent.Fields.Text("invoice")); invoice != nil {
		e.Aliases = slices.Concat(e.Aliases, []string{invoice.ID}, subscriptionBilledBy(invoice))
	}
	intent.Hidden[hiddenCounted] = true
	c.count(intent, e)
}

// countStep enters a change to an intent. It is free until the intent has counted as a payment.
func (c *call) countStep(intent *store.Object, e history.Effect) {
	e.Update, e.Free, e.Aliases = true, !intent.Hidden.Flag(hiddenCounted), []string{chargeIDOf(intent)}
	c.count(intent, e)
}

func createIntent(c *call) (*store.Object, *provider.Refusal) {
	confirm := c.sent.Flag("confirm")
	if confirm && c.failsNow(c.sent) {
		return nil, declineNewIntent(c)
	}
	if refused := c.useCard(c.sent); refused != nil {
		return nil, refused
	}
	intent := c.newIntent("", c.sent)
	c.emit("payment_intent.created", intent)
	if confirm && c.needsAction(c.sent) {
		c.requireAction(intent)
		confirm = false
	}
	if c.payer && !confirm {
		c.count(intent, history.Effect{Kind: "intent", Free: true, Unconfirmed: true})
		return intent, nil
	}
	c.countPayment(intent, history.Effect{Unconfirmed: !confirm})
	if confirm {
		c.charge(intent)
	}
	return intent, nil
}

// charge makes an intent's charge, and all that follows from it.
func (c *call) charge(intent *store.Object) {
	automatic := intent.Fields.Text("capture_method") != "manual"
	made := c.newCharge(chargeIDOf(intent), intent.Fields, automatic)
	made.Fields["payment_intent"], made.Fields["invoice"] = intent.ID, intent.Fields["invoice"]
	intent.Fields["latest_charge"], intent.Fields["last_payment_error"], intent.Fields["next_action"] = made.ID, nil, nil
	delete(intent.Hidden, hiddenNoList)
	if method := intent.Fields.Text("payment_method"); intent.Fields.Has("setup_future_usage") && intent.Fields.Has("customer") && method != "" {
		intent.Fields["payment_method"] = c.attach(c.method(method), intent.Fields.Text("customer")).ID
	}
	c.spendMethod(intent)
	c.emit("charge.succeeded", made)
	if !automatic {
		intent.Fields["status"], intent.Fields["amount_capturable"] = "requires_capture", intent.Fields["amount"]
		c.emit("payment_intent.amount_capturable_updated", intent)
		return
	}
	intent.Fields["status"], intent.Fields["amount_received"] = "succeeded", intent.Fields["amount"]
	c.emit("payment_intent.succeeded", intent)
	if invoice := c.get(invoiceObject, intent.Fields.Text("invoice")); invoice != nil {
		invoice.Fields["charge"] = made.ID
		c.markPaid(invoice)
	}
}

func (c *call) newCharge(id string, sent fields.Map, captured bool) *store.Object {
	o := c.add(chargeObject, id, pick(sent, slices.Concat(resources[chargeObject].Takes, []string{"metadata"})...))
	setMoney(o, sent)
	o.Fields["receipt_url"] = "https://pay.stripe.com/receipts/" + o.ID
	if captured {
		c.take(o, o.Fields.Number("amount"))
	}
	return o
}

// take captures so much of a charge.
func (c *call) take(charge *store.Object, amount int64) {
	entry := c.add("balance_transaction", "txn_"+strings.TrimPrefix(charge.ID, "ch_"), nil)
	entry.Fields.Merge(fields.Map{"amount": amount, "net": amount, "currency": charge.Fields["currency"], "source": charge.ID, "available_on": c.now()})
	charge.Fields.Merge(fields.Map{"captured": true, "amount_captured": amount, "balance_transaction": entry.ID})
}

// cardToCharge is the source that a new charge names, or else its customer's default.
func (c *call) cardToCharge() fields.Map {
	if customer := c.get(customerObject, c.sent.Text("customer")); customer != nil && !c.sent.Has("source") {
		return c.sent.Overlaid(fields.Map{"source": customer.Fields["default_source"]})
	}
	return c.sent
}

func createCharge(c *call) (*store.Object, *provider.Refusal) {
	if c.failsToPay(c.cardToCharge()) {
		return nil, declineNewCharge(c)
	}
	if refused := c.useToken(); refused != nil {
		return nil, refused
	}
	o := c.newCharge("", c.sent, !c.sent.Has("capture") || c.sent.Flag("capture"))
	setFields(o, c.sent)
	c.count(o, history.Effect{Amount: o.Fields.Number("amount")})
	c.emit("charge.succeeded", o)
	return o, nil
}

func updateIntent(c *call) (*store.Object, *provider.Refusal) {
	intent, refused := c.find(intentObject, c.id, "id")
	if refused != nil {
		return nil, refused
	}
	if c.sent.Has("amount") && !slices.Contains(unconfirmed, intent.Fields.Text("status")) {
		return nil, unexpectedState(intent, "amount", "The amount of this PaymentIntent can no longer be changed.")
	}
	c.edit(intent, !intent.Hidden.Flag(hiddenCounted), func() {
		setFields(intent, c.sent)
		intent.Fields["amount"] = cmp.Or(c.sent.Number("amount"), intent.Fields.Number("amount"))
	})
	return intent, nil
}

func checkChargeUpdate(r *provider.Request) *provider.Refusal {
	if r.Fields.Has("amount") {
		return provider.Invalidf("The amount of this charge can no longer be changed.").Coded("payment_intent_unexpected_state", "amount")
	}
	return nil
}

func confirmIntent(c *call) (*store.Object, *provider.Refusal) {
	intent, refused := c.findIn(intentObject, "confirmed", unconfirmed...)
	if refused != nil {
		return nil, refused
	}
	card := pick(intent.Fields, "payment_method").Overlaid(c.sent)
	hasCard := slices.ContainsFunc([]string{"payment_method", "payment_method_data", "source", "confirmation_token"}, card.Has)
	switch {
	case !hasCard && intent.Fields.Has("last_payment_error.payment_method"):
		return nil, unexpectedState(intent, "", "This PaymentIntent cannot be confirmed because it has no payment method: the last one was declined.")
	case c.failsNow(card):
		return nil, declineConfirmation(c)
	}
	if refused := c.useCard(card); refused != nil {
		return nil, refused
	}
	setFields(intent, c.sent)
	if c.needsAction(card) {
		if intent.Fields.Text("status") != "requires_action" {
			c.count(intent, history.Effect{Kind: "payment_update", Update: true, Free: true})
			c.requireAction(intent)
		}
		return intent, nil
	}
	if intent.Hidden.Flag(hiddenCounted) {
		c.countStep(intent, history.Effect{Confirms: true, Amount: intent.Fields.Number("amount")})
	} else {
		c.countPayment(intent, history.Effect{Confirms: true})
	}
	c.charge(intent)
	return intent, nil
}

func captureIntent(c *call) (*store.Object, *provider.Refusal) {
	intent, refused := c.findIn(intentObject, "captured", "requires_capture")
	if refused != nil {
		return nil, refused
	}
	held, refused := c.find(chargeObject, intent.Fields.Text("latest_charge"), "latest_charge")
	if refused == nil {
		refused = c.capture(held, "amount_to_capture")
	}
	if refused != nil {
		return nil, refused
	}
	setFields(intent, pick(c.sent, "metadata"))
	intent.Fields.Merge(fields.Map{"status": "succeeded", "amount_capturable": int64(0), "amount_received": held.Fields["amount_captured"]})
	c.countStep(intent, history.Effect{Amount: held.Fields.Number("amount_captured")})
	c.emit("payment_intent.succeeded", intent)
	return intent, nil
}

func captureCharge(c *call) (*store.Object, *provider.Refusal) {
	held, refused := c.findIn(chargeObject, "captured", "succeeded")
	if refused != nil {
		return nil, refused
	}
	if held.Fields.Has("payment_intent") {
		return nil, provider.Invalidf("This charge belongs to a PaymentIntent. Capture that instead.")
	}
	if refused := c.capture(held, "amount"); refused != nil {
		return nil, refused
	}
	c.count(held, history.Effect{Update: true, Amount: held.Fields.Number("amount_captured")})
	return held, nil
}

func (c *call) capture(held *store.Object, param string) *provider.Refusal {
	whole := held.Fields.Number("amount")
	switch amount := cmp.Or(c.sent.Number(param), whole); {
	case held.Fields.Flag("captured"):
		return provider.Invalidf("Charge %s has already been captured.", held.ID).Coded("charge_already_captured", "")
	case checkAmount(c.sent, param) != nil:
		return checkAmount(c.sent, param)
	case amount > whole:
		return provider.Invalidf("The amount to capture is greater than the %d that was authorised.", whole).Coded("amount_too_large", param)
	default:
		c.take(held, amount)
		c.emit("charge.captured", held)
		return nil
	}
}

func cancelIntent(c *call) (*store.Object, *provider.Refusal) {
	intent, refused := c.findIn(intentObject, "canceled", append([]string{"requires_capture"}, unconfirmed...)...)
	if refused != nil {
		return nil, refused
	}
	c.countStep(intent, history.Effect{})
	c.cancel(intent, c.sent.Text("cancellation_reason"))
	return intent, nil
}

func (c *call) cancel(intent *store.Object, reason string) {
	intent.Fields.Merge(fields.Map{
		"status": "canceled", "next_action": nil, "amount_capturable": int64(0), "canceled_at": c.now(), "cancellation_reason": fields.OrNull(reason),
	})
	c.emit("payment_intent.canceled", intent)
}
