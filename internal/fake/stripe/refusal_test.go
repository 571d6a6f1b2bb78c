package stripe_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

const payNow = "amount=1000&currency=usd&confirm=true"

func TestAWrongStateCarriesTheIntent(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	id := g.Do(pay, payNow).Effect.ID
	for step, says := range map[string]string{
		"/capture": "already been captured", "/confirm": "already succeeded", "/cancel": "status of succeeded", "?amount=7": "amount",
	} {
		g.Do(pay+"/"+id+step, "").Is(history.Invalid, 400).Says(says).Has(
			"error.code", "payment_intent_unexpected_state", "error.payment_intent.id", id, "error.payment_intent.status", "succeeded")
	}
	setup := g.Do("POST /v1/setup_intents", "confirm=true").Effect.ID
	g.Do("POST /v1/setup_intents/"+setup+"/cancel", "").Is(history.Invalid, 400).Has("error.setup_intent.status", "succeeded")
}

func TestWhatNoCustomerHoldsPaysOnce(t *testing.T) {
	for card, second := range map[string]history.Outcome{
		"payment_method=pm_1Abc":                                                history.Invalid,
		"confirmation_token=ctoken_1Abc":                                        history.Invalid,
		"payment_method=pm_loose&customer=cus_1":                                history.Invalid,
		"payment_method=pm_card_visa":                                           history.Committed,
		"payment_method=pm_usBankAccount":                                       history.Committed,
		"payment_method=pm_1Abc&customer=cus_1":                                 history.Committed,
		"payment_method=pm_loose&customer=cus_1&setup_future_usage=off_session": history.Committed,
	} {
		g := faketest.New(t, "{like: stripe-v1, objects: {payment_method: [{id: pm_loose}]}}")
		g.Do(pay, payNow+"&"+card, faketest.KeyHeader, "k").Is(history.Committed, 200)
		g.Do(pay, payNow+"&"+card, faketest.KeyHeader, "k").Is(history.Replayed, 200)
		faketest.Equal(t, card, g.Do(pay, payNow+"&"+card).Outcome(), second)
	}

	g := faketest.New(t, "stripe-v1")
	const later = "amount=5&currency=usd&payment_method=pm_1Abc"
	first, second := g.Do(pay, later).Effect.ID, g.Do(pay, later).Effect.ID
	g.Do(pay+"/"+first+"/confirm", "").Has("status", "succeeded")
	g.Do(pay+"/"+second+"/confirm", "").Is(history.Invalid, 400).Says("previously used")
	g.Do("POST /v1/payment_methods/pm_1Abc/attach", "customer=cus_1").Is(history.Invalid, 400)
}

func TestTransfersStayWithinTheirCharge(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	from := "currency=usd&destination=acct_1&source_transaction=" + g.Do(pay, payNow).JSON().Text("latest_charge")
	id := g.Do("POST /v1/transfers", from+"&amount=900").Is(history.Committed, 200).Effect.ID
	g.Do("POST /v1/transfers", from+"&amount=900").Is(history.Invalid, 400).Says("must not exceed the source amount")
	g.Do("POST /v1/transfers", from+"&amount=100").Is(history.Committed, 200)
	g.Do("POST /v1/transfers/"+id+"/reversals", "")
	g.Do("POST /v1/transfers", from+"&amount=900").Is(history.Committed, 200)
}

func TestAnInvoiceKeepsItsNumber(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	first := "POST /v1/invoices/" + g.Do("POST /v1/invoices", "customer=cus_1&number=DRILL-0001").Effect.ID
	g.Do("POST /v1/invoices", "customer=cus_2&number=DRILL-0001").Is(history.Invalid, 400).Has("error.param", "number")
	g.Do(first, "number=DRILL-0001").Is(history.Unchanged, 200)
	second := "POST /v1/invoices/" + g.Do("POST /v1/invoices", "customer=cus_1").Effect.ID
	g.Do(second, "number=DRILL-0001").Is(history.Invalid, 400)
	g.Do(second+"/finalize", "").Has("number", "DRILL-0002")
	g.Do(first+"/finalize", "").Has("number", "DRILL-0001")
	g.Do(first, "number=A").Is(history.Invalid, 400).Has("error.code", "invoice_not_editable")
	g.Do("GET /v1/invoices/search?query=number:'DRILL-0001'", "").Has("data.0.customer", "cus_1", "data.1", "")
}

func TestASessionExpiresWithinADay(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	expiring := func(in time.Duration) string {
		return fmt.Sprint("mode=setup&expires_at=", faketest.Epoch.Add(in).Unix())
	}
	for in, want := range map[time.Duration]history.Outcome{
		-time.Hour: history.Invalid, 20 * time.Minute: history.Invalid, 25 * time.Hour: history.Invalid,
		30 * time.Minute: history.Committed, 24 * time.Hour: history.Committed,
	} {
		faketest.Equal(t, in.String(), g.Do(newSession, expiring(in)).Outcome(), want)
	}
	g.Do(newSession, expiring(time.Hour), faketest.KeyHeader, "k").Is(history.Committed, 200)
	g.Advance(time.Hour)
	g.Do(newSession, expiring(time.Hour), faketest.KeyHeader, "k").Is(history.Replayed, 200)
	g.Do(newSession, expiring(time.Hour)).Is(history.Invalid, 400).Has("error.param", "expires_at")
}
