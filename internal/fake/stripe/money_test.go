package stripe_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestEffectsHaveTheAmountThatMoved(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	moves := func(endpoint, body string, want int64) string {
		t.Helper()
		e := g.Do(endpoint, body).Is(history.Committed, 200).Effect
		faketest.Equal(t, endpoint+" "+body, e.Amount, want)
		return e.ID
	}
	intent := moves("POST /v1/payment_intents", "amount=900&currency=usd&capture_method=manual", 900)
	moves("POST /v1/payment_intents/"+intent+"/confirm", "payment_method=pm_card_visa", 900)
	moves("POST /v1/payment_intents/"+intent+"/capture", "amount_to_capture=800", 800)
	moves("POST /v1/refunds", "amount=300&payment_intent="+intent, 300)
	moves("POST /v1/refunds", "payment_intent="+intent, 500)
	charge := moves("POST /v1/charges", "amount=70&currency=usd&capture=false", 70)
	moves("POST /v1/charges/"+charge+"/capture", "", 70)
	transfer := moves("POST /v1/transfers", "amount=400&currency=usd&destination=acct_1", 400)
	moves("POST /v1/transfers/"+transfer+"/reversals", "amount=100", 100)
	moves("POST /v1/transfers/"+transfer+"/reversals", "", 300)

	paid := payFor(t, g, g.Do(newSession, "mode=payment&line_items[0][quantity]=3&"+inline))
	faketest.Equal(t, "the payer's amount", paid.Effects[0].Amount, 750)
}

func TestWhatIsStillToBePaidIsNamedByWhatPaysIt(t *testing.T) {
	type payment func(*testing.T, *faketest.Rig, faketest.Exchange) []history.Effect
	byPayer := func(t *testing.T, g *faketest.Rig, made faketest.Exchange) []history.Effect {
		return payFor(t, g, made).Effects
	}
	by := func(collection, idField, step, body string) payment {
		return func(_ *testing.T, g *faketest.Rig, made faketest.Exchange) []history.Effect {
			return g.Do("POST /v1/"+collection+"/"+made.JSON().Text(idField)+"/"+step, body).Is(history.Committed, 200).Effects
		}
	}
	const (
		newIntent  = "POST /v1/payment_intents"
		card       = "payment_method=pm_card_visa"
		incomplete = twoSeats + "&payment_behavior=default_incomplete&expand[]=latest_invoice.payment_intent"
	)
	for name, c := range map[string]struct {
		destination, endpoint, body string
		pay                         payment
	}{
		"a counted intent":         {"{like: stripe-v1, payer: false}", newIntent, "amount=5&currency=usd", by("payment_intents", "id", "confirm", card)},
		"a free intent":            {withPayer, newIntent, "amount=5&currency=usd", by("payment_intents", "id", "confirm", card)},
		"an intent, by the payer":  {withPayer, newIntent, "amount=5&currency=usd", byPayer},
		"a session":                {withPayer, newSession, "mode=payment&" + configured, byPayer},
		"a session for nothing":    {withPayer, newSession, "mode=payment&line_items[0][quantity]=1&" + strings.Replace(inline, "250", "0", 1), byPayer},
		"a subscription's session": {withPayer, newSession, "mode=subscription&" + configured, byPayer},
		"a trial's session":        {withPayer, newSession, "mode=subscription&subscription_data[trial_period_days]=7&" + configured, byPayer},
		"a subscription":           {withPayer, subscribe, incomplete, byPayer},
		"a subscription's intent":  {"stripe-v1", subscribe, incomplete, by("payment_intents", "latest_invoice.payment_intent.id", "confirm", card)},
		"a subscription's invoice": {"stripe-v1", subscribe, incomplete, by("invoices", "latest_invoice.id", "pay", card)},
		"an invoice, out of band":  {"stripe-v1", subscribe, incomplete, by("invoices", "latest_invoice.id", "pay", "paid_out_of_band=true")},
	} {
		t.Run(name, func(t *testing.T) {
			g := faketest.New(t, c.destination)
			made := g.Do(c.endpoint, c.body).Is(history.Committed, 200)
			paid := c.pay(t, g, made)
			for _, open := range made.Effects {
				faketest.Equal(t, open.Kind+" is unconfirmed", open.Unconfirmed, true)
				faketest.Equal(t, open.Kind+" is paid", slices.ContainsFunc(paid, func(e history.Effect) bool {
					return e.Confirms && (e.ID == open.ID || e.Parent == open.ID || slices.Contains(e.Aliases, open.ID))
				}), true)
			}
		})
	}
}

func TestWhatNeedsNoFurtherPaymentIsNotUnconfirmed(t *testing.T) {
	g := faketest.New(t, withPayer)
	for endpoint, body := range map[string]string{
		newSession: "mode=setup", subscribe: twoSeats, "POST /v1/payment_intents": "amount=5&currency=usd&confirm=true",
	} {
		for _, e := range g.Do(endpoint, body).Is(history.Committed, 200).Effects {
			faketest.Equal(t, e.Kind+" is unconfirmed", e.Unconfirmed, false)
		}
	}
}
