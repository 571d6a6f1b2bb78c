package stripe_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestATokenIsUsedOnce(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	for token, second := range map[string]history.Outcome{"tok_1Abc": history.Invalid, "tok_visa": history.Committed, "tok_gb": history.Committed} {
		g.Do("POST /v1/charges", "amount=5&currency=usd&source="+token, faketest.KeyHeader, token).Is(history.Committed, 200)
		g.Do("POST /v1/charges", "amount=5&currency=usd&source="+token, faketest.KeyHeader, token).Is(history.Replayed, 200)
		faketest.Equal(t, token, g.Do("POST /v1/charges", "amount=5&currency=usd&source="+token).Outcome(), second)
	}
	g.Do("POST /v1/customers", "source=tok_1Abc").Is(history.Invalid, 400).Has("error.code", "token_already_used")
}

func TestEachAccountHasItsOwnObjects(t *testing.T) {
	g := faketest.New(t, "{like: stripe-v1, objects: {customer: [{id: cus_1}]}}")
	seller := []string{"Stripe-Account", "acct_2"}
	id := g.Do(pay, "amount=5&currency=usd&confirm=true", seller...).Effect.ID
	g.Do("GET /v1/payment_intents/"+id, "").Is(history.Read, 404).Says("Stripe-Account")
	g.Do("POST /v1/refunds", "payment_intent="+id).Is(history.Invalid, 400)
	for _, list := range []string{"payment_intents", "payment_intents/search?query=amount:5", "events"} {
		g.Do("GET /v1/"+list, "").Has("data", "[]")
		g.Do("GET /v1/"+list, "", seller...).Says(id)
	}
	g.Do("GET /v1/events", "", seller...).Has("data.0.account", "acct_2")
	g.Do("GET /v1/customers/cus_1", "", seller...).Is(history.Read, 200)
}

func bodyOf(e fake.Event) string {
	_, body := e.Sign(time.Now())
	return string(body)
}

func TestAnEventHasTheVersionOfItsRequest(t *testing.T) {
	g := faketest.New(t, withPayer)
	made := g.Do(pay, "amount=5&currency=usd", "Stripe-Version", "2025-03-31.basil")
	for _, e := range append(made.Events(), payFor(t, g, made).Events...) {
		faketest.Equal(t, e.Type, strings.HasPrefix(bodyOf(e), `{"id":"`+e.ID+`","object":"event","api_version":"2025-03-31.basil"`), true)
	}
	faketest.Equal(t, "without one", strings.Contains(bodyOf(g.Do("POST /v1/customers", "").Events()[0]), apiVersion), true)
}

func TestADeclineShowsWhatFailed(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	injected := g.Begun(faketest.Ask(pay, "amount=5&currency=usd&confirm=true&payment_method=pm_1"))
	injected.Decline()
	for _, x := range []faketest.Exchange{injected, g.Do(pay, "amount=5&currency=usd&confirm=true&payment_method=pm_card_chargeDeclined")} {
		refusal := x.Is(history.Declined, 402).Has("error.payment_intent.status", "requires_payment_method", "error.payment_method.card.brand", "visa").JSON()
		id := refusal.Text("error.payment_intent.id")
		g.Do("GET /v1/charges/"+refusal.Text("error.charge"), "").Has("status", "failed", "payment_intent", id)
		g.Do("GET /v1/payment_intents/"+id, "").Has("last_payment_error.code", "card_declined", "payment_method", "")
		g.Do(pay+"/"+id+"/confirm", "").Is(history.Invalid, 400).Says("no payment method")
		again := g.Do(pay+"/"+id+"/confirm", "payment_method=pm_card_visa").Has("status", "succeeded", "last_payment_error", "")
		faketest.Equal(t, "the first time that it counts", kindsOf(again.Effects), "payment")
	}

	id := g.Do(pay, "amount=5&currency=usd").Effect.ID
	g.Do(pay+"/"+id+"/confirm", "payment_method=pm_card_chargeDeclined").Is(history.Declined, 402).Has("error.payment_intent.id", id)
	g.Do("GET /v1/payment_intents/"+id, "").Has("last_payment_error.decline_code", "generic_decline")
	g.Do("POST /v1/charges", "amount=5&currency=usd&source=tok_chargeDeclined").Is(history.Declined, 402).Says(`"charge":"ch_`)
}

func TestAnObjectBeginsWithItsID(t *testing.T) {
	x := faketest.New(t, "stripe-v1").Do(pay, "amount=5&currency=usd&confirm=true&expand[]=latest_charge").Says(`"latest_charge":{"id":"ch_`)
	faketest.Equal(t, "the start", strings.HasPrefix(x.Response().Body, `{"id":"`+x.Effect.ID+`","object":"payment_intent",`), true)
	x.Has("latest_charge.receipt_url", "https://pay.stripe.com/receipts/"+x.Effect.Aliases[0])
}

func TestADeletedCustomerSaysSo(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	id := g.Do("POST /v1/customers", "email=a@example.com").Effect.ID
	g.Do("DELETE /v1/customers/"+id, "").Is(history.Committed, 200)
	g.Do("GET /v1/customers/"+id, "").Is(history.Read, 200).Has("deleted", "true", "email", "")
	g.Do("GET /v1/customers", "").Has("data", "[]")
	g.Do("DELETE /v1/customers/"+id, "").Is(history.Invalid, 404)
}

func TestAnOwnRouteWinsUnlessStripesPathIsMoreSpecific(t *testing.T) {
	g := faketest.New(t, `{like: stripe-v1, objects: {subscription: [{id: s1, status: paused, seats: 3}]}, routes: [
		{create: "POST /v1/checkout/sessions", effect: checkout}, {get: "GET /v1/subscriptions/{id}", effect: subscription}]}`)
	faketest.Equal(t, "an own route", kindsOf(g.Do(newSession, "colour=red").Is(history.Committed, 201).Effects), "checkout")
	g.Do("GET /v1/subscriptions/s1", "").Has("status", "paused", "seats", "3")
	g.Do("GET /v1/subscriptions/search?query=status:'active'", "").Has("object", "search_result")
}

// FuzzWrites sends any form to each write, and pays what comes of it. No answer may be a panic or malformed.
func FuzzWrites(f *testing.F) {
	for _, form := range []string{
		twoSeats + "&expand[]=latest_invoice.lines.data.price.product", "mode=subscription&subscription_data[metadata]=&" + configured,
		"mode=setup&setup_intent_data=x&expand=setup_intent", "mode=payment&line_items=x", "customer=c&items[0]=x&metadata[a]=1",
		"mode=payment&payment_intent_data[amount][a]=1&payment_intent_data[shipping]=x&" + inline, "name=a&id=x&recurring=y&currency=usd&unit_amount=1&product=x",
	} {
		f.Add(form)
	}
	f.Fuzz(func(t *testing.T, form string) {
		g := faketest.New(t, withPayer)
		made := map[string]string{}
		for _, route := range g.Contract.Routes() {
			collection, _, _ := strings.Cut(route.Name, "/{")
			_, collection, _ = strings.Cut(collection, " ")
			x := g.Do(strings.Replace(route.Name, "{id}", cmp.Or(made[collection], "x"), 1), form)
			if id := x.JSON().Text("id"); x.Outcome() == history.Committed && made[collection] == "" {
				made[collection] = id
			}
			if paid, ok := g.Pay(g.Offer(x.Response().Body)); ok {
				faketest.Equal(t, "the event is JSON", json.Valid([]byte(bodyOf(paid.Events[0]))), true)
			}
		}
	})
}
