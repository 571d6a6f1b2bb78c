package fake

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func checkRefund(r *request) *refusal {
	if sent := r.parameters(); sent.Text("payment_intent") == "" && sent.Text("charge") == "" {
		return invalidf("One of the following params should be provided for this request: payment_intent or charge.").coded("parameter_missing", "")
	}
	return cmp.Or(checkAmount(r.fields, "amount"), checkMetadata(r))
}

func createRefund(s *store.Store, r *request) (change, *refusal) {
	sent := r.parameters()
	kind := intentObject
	if sent.Text(kind) == "" {
		kind = chargeObject
	}
	payment, refused := findStripe(s, kind, sent.Text(kind), kind)
	if refused != nil {
		return change{}, refused
	}
	intentID, paid := payment.Fields.Text("payment_intent"), payment
	if kind == intentObject {
		intentID, paid = payment.ID, s.Find(chargeObject, payment.Fields.Text("latest_charge"))
	}
	paymentID := cmp.Or(intentID, payment.ID)

	// An intent that was never confirmed counts as a payment here, so it can be taken back like one.
	left := payment.Fields.Number("amount")
	if paid != nil && paid.Fields.Flag("captured") {
		left = paid.Fields.Number("amount_captured")
	} else if intentID != "" && !slices.Contains(unconfirmed, payment.Fields.Text("status")) {
		return change{}, invalidf("This PaymentIntent (%s) does not have a successful charge to refund.", intentID)
	}
	for _, earlier := range s.Where(refundObject, func(o *store.Object) bool {
		return cmp.Or(o.Fields.Text("payment_intent"), o.Fields.Text("charge")) == paymentID
	}) {
		left -= earlier.Fields.Number("amount")
	}
	amount := cmp.Or(sent.Number("amount"), left)
	switch {
	case left <= 0:
		return change{}, invalidf("Charge %s has already been refunded.", paymentID).coded("charge_already_refunded", "")
	case amount > left:
		return change{}, invalidf("Refund amount (%d) is greater than unrefunded amount on charge (%d).", amount, left).coded("amount_too_large", "amount")
	}

	refund := newStripeObject(s, refundObject, s.Mint("re_", 24), sent, stripeTexts[refundObject]...)
	refund.Fields.Merge(fields.Map{
		"amount": amount, "currency": payment.Fields["currency"], "status": "succeeded", "payment_intent": fields.OrNull(intentID), "charge": nil,
	})
	if paid != nil {
		refund.Fields["charge"] = paid.ID
		paid.Fields["amount_refunded"], paid.Fields["refunded"] = paid.Fields.Number("amount_refunded")+amount, amount == left
	}
	done := created(refund, showStripe(s, refund))
	done.effect.Parent = paymentID
	done.events = []providerEvent{stripeEvent(s, r, "refund.created", refund)}
	if paid != nil {
		done.events = append(done.events, stripeEvent(s, r, "charge.refunded", paid))
	}
	return done, nil
}
