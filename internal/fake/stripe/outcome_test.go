package stripe_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestACardThatNeedsAuthentication(t *testing.T) {
	const card = "payment_method=pm_card_threeDSecure2Required"
	g := faketest.New(t, withPayer)
	made := g.Do(pay, payNow+"&"+card).Has("status", "requires_action", "next_action.type", "use_stripe_sdk", "latest_charge", "")
	faketest.Equal(t, "before", kindsOf(made.Effects)+" "+made.EventTypes(), "(intent) payment_intent.created payment_intent.requires_action")
	faketest.Equal(t, "after", kindsOf(payFor(t, g, made).Effects), "payment")
	g.Do("GET /v1/payment_intents/"+made.Effect.ID, "").Has("status", "succeeded", "next_action", "")

	confirm := pay + "/" + g.Do(pay, "amount=5&currency=usd").Effect.ID + "/confirm"
	g.Do(confirm, card+"&return_url=https://shop.test").Has("status", "requires_action", "next_action.type", "redirect_to_url")
	g.Do(confirm, card).Is(history.Unchanged, 200)
	g.Do(pay, payNow+"&off_session=true&"+card).Is(history.Declined, 402).Has(
		"error.code", "authentication_required", "error.payment_intent.last_payment_error.code", "authentication_required")

	waiting := g.Do(subscribe, twoSeats+"&expand[]=latest_invoice.payment_intent&default_"+card).Has(
		"status", "incomplete", "latest_invoice.payment_intent.status", "requires_action")
	faketest.Equal(t, "a subscription", kindsOf(payFor(t, g, waiting).Effects), "payment subscription")

	setup := g.Do("POST /v1/setup_intents", "confirm=true&customer=cus_1&payment_method=pm_card_authenticationRequiredOnSetup").Has("status", "requires_action")
	payFor(t, g, setup)
	saved := g.Do("GET /v1/setup_intents/"+setup.Effect.ID, "").JSON().Text("payment_method")
	g.Do(pay, payNow+"&customer=cus_1&off_session=true&payment_method="+saved).Has("status", "succeeded")
}

func TestACardThatIsSavedAndFailsLater(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	card := g.Do("POST /v1/payment_methods/pm_card_chargeCustomerFail/attach", "customer=cus_1").Is(history.Committed, 200).Effect.ID
	g.Do(pay, payNow+"&customer=cus_1&payment_method="+card).Is(history.Declined, 402).Has("error.code", "card_declined")
	g.Do(subscribe, twoSeats+"&default_payment_method="+card).Has("status", "incomplete")

	trial := g.Do(subscribe, twoSeats+"&trial_period_days=7&default_payment_method="+card).Has("status", "trialing").Effect.ID
	ended := g.Do(subscribe+"/"+trial, "trial_end=now").Has("status", "past_due")
	faketest.Equal(t, "effects", kindsOf(ended.Effects), "subscription_update")
	g.Do("POST /v1/invoices/"+ended.JSON().Text("latest_invoice")+"/pay", "").Is(history.Declined, 402)
	g.Do("POST /v1/invoices/"+ended.JSON().Text("latest_invoice")+"/pay", "payment_method=pm_card_visa").Has("status", "paid")
	g.Do("GET /v1/subscriptions/"+trial, "").Has("status", "active")
}

func TestASubscriptionNeedsACard(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	customer := g.Do("POST /v1/customers", "").Effect.ID
	sent := "items[0][price]=price_1&customer=" + customer
	g.Do(subscribe, sent).Is(history.Invalid, 400).Has("error.code", "resource_missing")
	g.Do(subscribe, sent+"&payment_behavior=default_incomplete").Has("status", "incomplete")
	g.Do(subscribe, sent+"&trial_period_days=7").Has("status", "trialing")
	g.Do("POST /v1/customers/"+customer, "invoice_settings[default_payment_method]=pm_card_visa")
	g.Do(subscribe, sent).Has("status", "active")
}

func TestRequiredFieldsHaveTheValuesOfTheirVersion(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	older := []string{"Stripe-Version", "2025-03-31.basil"}
	g.Do(newSession, "mode=setup").Has("ui_mode", "hosted_page").Says(`"custom_text":{"after_submit":null`).Says("https://checkout.stripe.com/")
	g.Do(newSession, "mode=setup&custom_text[submit][message]=Hi", older...).Has("ui_mode", "hosted", "custom_text.submit.message", "Hi")
	g.Do(subscribe, twoSeats+"&expand[]=latest_invoice").Has("billing_mode.type", "flexible", "latest_invoice.issuer.type", "self")
	g.Do(subscribe, twoSeats, older...).Has("billing_mode.type", "classic")
}
