package stripe

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func checkRefund(r *provider.Request) *provider.Refusal {
	if sent := r.Parameters(); sent.Text("payment_intent") == "" && sent.Text("charge") == "" {
		return provider.Invalidf("One of the following params should be provided for this request: payment_intent or charge.").Coded("parameter_missing", "")
	}
	return cmp.Or(checkAmount(r.Fields, "amount"), checkMetadata(r))
}

func createRefund(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	sent := r.Parameters()
	kind := intentObject
	if sent.Text(kind) == "" {
		kind = chargeObject
	}
	payment, refused := find(s, kind, sent.Text(kind), kind)
	if refused != nil {
		return provider.Change{}, refused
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
		return provider.Change{}, provider.Invalidf("This PaymentIntent (%s) does not have a successful charge to refund.", intentID)
	}
	for _, earlier := range s.Where(refundObject, func(o *store.Object) bool {
		return cmp.Or(o.Fields.Text("payment_intent"), o.Fields.Text("charge")) == paymentID
	}) {
		left -= earlier.Fields.Number("amount")
	}
	amount := cmp.Or(sent.Number("amount"), left)
	switch {
	case left <= 0:
		return provider.Change{}, provider.Invalidf("Charge %s has already been refunded.", paymentID).Coded("charge_already_refunded", "")
	case amount > left:
		return provider.Change{}, provider.Invalidf("Refund amount (%d) is greater than unrefunded amount on charge (%d).", amount, left).
			Coded("amount_too_large", "amount")
	}

	refund := newObject(s, refundObject, s.NewID("re_", 24), sent, textFields[refundObject]...)
	refund.Fields.Merge(fields.Map{
		"amount": amount, "currency": payment.Fields["currency"], "status": "succeeded", "payment_intent": fields.OrNull(intentID), "charge": nil,
	})
	if paid != nil {
		refund.Fields["charge"] = paid.ID
		paid.Fields["amount_refunded"], paid.Fields["refunded"] = paid.Fields.Number("amount_refunded")+amount, amount == left
	}
	done := provider.Created(refund, show(s, refund))
	done.Effect.Parent = paymentID
	done.Events = []provider.Event{recordEvent(s, r, "refund.created", refund)}
	if paid != nil {
		done.Events = append(done.Events, recordEvent(s, r, "charge.refunded", paid))
	}
	return done, nil
}
