package stripe

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func checkRefund(r *provider.Request) *provider.Refusal {
	if sent := r.Parameters(); sent.Text("payment_intent") == "" && sent.Text("charge") == "" {
		return provider.Invalidf("One of the following params should be provided for this request: payment_intent or charge.").Coded("parameter_missing", "")
	}
	return checkAmount(r.Fields, "amount")
}

func createRefund(c *call) (*store.Object, *provider.Refusal) { return c.refund(c.sent) }

func (c *call) refund(sent fields.Map) (*store.Object, *provider.Refusal) {
	kind := intentObject
	if sent.Text(kind) == "" {
		kind = chargeObject
	}
	payment, refused := c.find(kind, sent.Text(kind), kind)
	if refused != nil {
		return nil, refused
	}
	intentID, paid := payment.Fields.Text("payment_intent"), payment
	if kind == intentObject {
		intentID, paid = payment.ID, c.get(chargeObject, payment.Fields.Text("latest_charge"))
	}
	paymentID := cmp.Or(intentID, payment.ID)

	// Without the payer, an intent that was never confirmed counts as a payment, so it can be taken back like one.
	countedUnconfirmed := payment.Hidden.Flag(hiddenCounted) && slices.Contains(unconfirmed, payment.Fields.Text("status"))
	left := payment.Fields.Number("amount")
	if paid != nil && paid.Fields.Flag("captured") {
		left = paid.Fields.Number("amount_captured")
	} else if (intentID != "" && !countedUnconfirmed) || payment.Fields.Text("status") == "failed" {
		return nil, provider.Invalidf("This payment (%s) does not have a successful charge to refund.", paymentID)
	}
	for _, earlier := range c.where(refundObject, func(o *store.Object) bool {
		return cmp.Or(o.Fields.Text("payment_intent"), o.Fields.Text("charge")) == paymentID
	}) {
		left -= earlier.Fields.Number("amount")
	}
	amount := cmp.Or(sent.Number("amount"), left)
	switch {
	case left <= 0:
		return nil, provider.Invalidf("Charge %s has already been refunded.", paymentID).Coded("charge_already_refunded", "")
	case amount > left:
		return nil, provider.Invalidf("Refund amount (%d) is greater than unrefunded amount on charge (%d).", amount, left).
			Coded("amount_too_large", "amount")
	}

	refund := c.add(refundObject, "", sent)
	refund.Fields.Merge(fields.Map{"amount": amount, "currency": payment.Fields["currency"], "payment_intent": fields.OrNull(intentID)})
	if paid != nil {
		refund.Fields["charge"] = paid.ID
		paid.Fields["amount_refunded"], paid.Fields["refunded"] = paid.Fields.Number("amount_refunded")+amount, amount == left
	}
	c.count(refund, history.Effect{Kind: "refund", Parent: paymentID, Amount: amount})
	c.emit("refund.created", refund)
	if paid != nil {
		c.emit("charge.refunded", paid)
	}
	return refund, nil
}
