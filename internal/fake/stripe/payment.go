package stripe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func checkPayment(r *provider.Request) *provider.Refusal {
	for _, name := range []string{"amount", "currency"} {
		if r.Fields.Text(name) == "" {
			return provider.Invalidf("Missing required param: %s.", name).Coded("parameter_missing", name)
		}
	}
	if len(r.Fields.Text("currency")) != 3 {
		return provider.Invalidf("Invalid currency: %s.", r.Fields.Text("currency")).Coded("", "currency")
	}
	return cmp.Or(checkAmount(r.Fields, "amount"), checkMetadata(r))
}

func checkAmount(sent fields.Map, name string) *provider.Refusal {
	if sent.Has(name) && sent.Number(name) < 1 {
		return provider.Invalidf("Invalid positive integer: %s", sent.Text(name)).Coded("parameter_invalid_integer", name)
	}
	return nil
}

// declinedCard recognises Stripe's test values for a card that is declined.
func declinedCard(sent fields.Map) *provider.Refusal {
	if strings.Contains(sent.Text("payment_method")+sent.Text("source"), "chargeDeclined") {
		return provider.Refusef(provider.Declined, 0, "Your card was declined.")
	}
	return nil
}

// chargeIDOf lets a payment's effect name its charge before a confirmation has made it.
func chargeIDOf(intent *store.Object) string { return "ch_" + strings.TrimPrefix(intent.ID, "pi_") }

func newIntent(s *store.Store, id string, sent fields.Map) *store.Object {
	intent := newObject(s, intentObject, id, sent, textFields[intentObject]...)
	intent.Fields.Merge(fields.Map{
		"amount": sent.Number("amount"), "amount_capturable": int64(0), "amount_received": int64(0),
		"currency": strings.ToLower(sent.Text("currency")), "status": "requires_payment_method",
		"capture_method": cmp.Or(sent.Text("capture_method"), "automatic"), "confirmation_method": "automatic",
		"client_secret": id + "_secret_" + s.NewID("", 24), "latest_charge": nil, "last_payment_error": nil, "next_action": nil,
		"canceled_at": nil, "cancellation_reason": nil,
	})
	if sent.Has("payment_method") {
		intent.Fields["status"] = "requires_confirmation"
	}
	return intent
}

func createIntent(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	confirm := r.Fields.Flag("confirm")
	if refused := declinedCard(r.Fields); confirm && refused != nil {
		return provider.Change{}, refused
	}
	intent := newIntent(s, s.NewID("pi_", 24), r.Fields)
	done := provider.Created(intent, show(s, intent))
	done.Effect.Aliases = []string{chargeIDOf(intent)}
	done.Events = []provider.Event{recordEvent(s, r, "payment_intent.created", intent)}
	if confirm {
		done.Events = append(done.Events, recordEvent(s, r, charge(s, intent), intent))
	}
	return done, nil
}

// charge makes an intent's charge, and returns the type of the event that tells of it.
func charge(s *store.Store, intent *store.Object) string {
	automatic := intent.Fields.Text("capture_method") != "manual"
	made := newCharge(s, chargeIDOf(intent), intent.Fields, automatic)
	made.Fields["payment_intent"], intent.Fields["latest_charge"] = intent.ID, made.ID
	if automatic {
		intent.Fields["status"], intent.Fields["amount_received"] = "succeeded", intent.Fields["amount"]
		return "payment_intent.succeeded"
	}
	intent.Fields["status"], intent.Fields["amount_capturable"] = "requires_capture", intent.Fields["amount"]
	return "payment_intent.amount_capturable_updated"
}

func newCharge(s *store.Store, id string, sent fields.Map, captured bool) *store.Object {
	o := newObject(s, chargeObject, id, sent, textFields[chargeObject]...)
	o.Fields.Merge(fields.Map{
		"amount": sent.Number("amount"), "amount_captured": int64(0), "amount_refunded": int64(0),
		"currency": strings.ToLower(sent.Text("currency")), "status": "succeeded", "payment_intent": nil,
		"paid": true, "captured": captured, "refunded": false, "disputed": false,
	})
	if captured {
		o.Fields["amount_captured"] = o.Fields["amount"]
	}
	return o
}

func createCharge(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	if refused := declinedCard(r.Fields); refused != nil {
		return provider.Change{}, refused
	}
	o := newCharge(s, s.NewID("ch_", 24), r.Fields, !r.Fields.Has("capture") || r.Fields.Flag("capture"))
	done := provider.Created(o, show(s, o))
	done.Events = []provider.Event{recordEvent(s, r, "charge.succeeded", o)}
	return done, nil
}

// existingPayment makes a charge if the id is a charge's, and otherwise a payment intent that has succeeded unless it says.
func existingPayment(s *store.Store, f fields.Map) *provider.Refusal {
	if f.Number("amount") < 1 {
		return provider.Invalidf("a payment needs an amount, a whole number of cents")
	}
	f["currency"] = cmp.Or(f.Text("currency"), "usd")
	status := cmp.Or(f.Text("status"), "succeeded")
	if !slices.Contains(append([]string{"succeeded", "requires_capture"}, unconfirmed...), status) {
		return provider.Invalidf("a payment's status must be succeeded, requires_capture, %s", strings.Join(unconfirmed, " or "))
	}
	if strings.HasPrefix(f.Text("id"), "ch_") {
		newCharge(s, f.Text("id"), f, status == "succeeded")
		return nil
	}
	if status == "requires_capture" {
		f["capture_method"] = "manual"
	}
	intent := newIntent(s, f.Text("id"), f)
	intent.Fields["status"] = status
	if !slices.Contains(unconfirmed, status) {
		charge(s, intent)
	}
	return nil
}

var unconfirmed = []string{"requires_payment_method", "requires_confirmation"}

// intentIn finds the request's payment intent, if its status allows the step.
func intentIn(s *store.Store, r *provider.Request, step string, statuses ...string) (*store.Object, *provider.Refusal) {
	intent, refused := find(s, intentObject, r.PathParams["id"], "id")
	if refused == nil && !slices.Contains(statuses, intent.Fields.Text("status")) {
		refused = provider.Invalidf("This PaymentIntent could not be %s because it has a status of %s.", step, intent.Fields.Text("status")).
			Coded("payment_intent_unexpected_state", "")
	}
	return intent, refused
}

// statusChanged is the change of a payment that has moved on.
func statusChanged(s *store.Store, r *provider.Request, payment *store.Object, event string) provider.Change {
	done := provider.Updated(payment, show(s, payment))
	if payment.Kind == intentObject {
		done.Effect.Aliases = []string{chargeIDOf(payment)}
	}
	done.Events = []provider.Event{recordEvent(s, r, event, payment)}
	return done
}

func confirmIntent(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	intent, refused := intentIn(s, r, "confirmed", unconfirmed...)
	if refused != nil {
		return provider.Change{}, refused
	}
	card := fields.Map{"payment_method": cmp.Or(r.Fields.Text("payment_method"), intent.Fields.Text("payment_method"))}
	if refused := declinedCard(card); refused != nil {
		return provider.Change{}, refused
	}
	setFields(intent, r.Fields, append([]string{"capture_method"}, textFields[intentObject]...))
	return statusChanged(s, r, intent, charge(s, intent)), nil
}

func captureIntent(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	intent, refused := intentIn(s, r, "captured", "requires_capture")
	if refused != nil {
		return provider.Change{}, refused
	}
	held := s.Find(chargeObject, intent.Fields.Text("latest_charge"))
	if refused := capture(held, r.Fields, "amount_to_capture"); refused != nil {
		return provider.Change{}, refused
	}
	setFields(intent, r.Fields, nil)
	intent.Fields.Merge(fields.Map{"status": "succeeded", "amount_capturable": int64(0), "amount_received": held.Fields["amount_captured"]})
	return statusChanged(s, r, intent, "payment_intent.succeeded"), nil
}

func captureCharge(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	held, refused := find(s, chargeObject, r.PathParams["id"], "id")
	if refused != nil {
		return provider.Change{}, refused
	}
	if held.Fields.Has("payment_intent") {
		return provider.Change{}, provider.Invalidf("This charge belongs to a PaymentIntent. Capture that instead.")
	}
	if refused := capture(held, r.Fields, "amount"); refused != nil {
		return provider.Change{}, refused
	}
	return statusChanged(s, r, held, "charge.captured"), nil
}

func capture(held *store.Object, sent fields.Map, param string) *provider.Refusal {
	whole := held.Fields.Number("amount")
	switch amount := cmp.Or(sent.Number(param), whole); {
	case held.Fields.Flag("captured"):
		return provider.Invalidf("Charge %s has already been captured.", held.ID).Coded("charge_already_captured", "")
	case checkAmount(sent, param) != nil:
		return checkAmount(sent, param)
	case amount > whole:
		return provider.Invalidf("The amount to capture is greater than the %d that was authorised.", whole).Coded("amount_too_large", param)
	default:
		held.Fields["captured"], held.Fields["amount_captured"] = true, amount
		return nil
	}
}

func cancelIntent(s *store.Store, r *provider.Request) (provider.Change, *provider.Refusal) {
	intent, refused := intentIn(s, r, "canceled", append([]string{"requires_capture"}, unconfirmed...)...)
	if refused != nil {
		return provider.Change{}, refused
	}
	intent.Fields.Merge(fields.Map{
		"status": "canceled", "amount_capturable": int64(0),
		"canceled_at": s.Now().Unix(), "cancellation_reason": fields.OrNull(r.Fields.Text("cancellation_reason")),
	})
	return statusChanged(s, r, intent, "payment_intent.canceled"), nil
}
