package stripe_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	pay        = "POST /v1/payment_intents"
	apiVersion = "2026-05-27.dahlia"
)

func TestQuickPayments(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do(pay, "amount=500&currency=USD").Is(history.Committed, 200).Has("status", "requires_payment_method", "currency", "usd")
	paid := g.Do(pay, "amount=500&currency=usd&confirm=True&customer=anyone&description=a;b&expand[]=latest_charge", faketest.KeyHeader, "k")
	paid.Has("status", "succeeded", "customer", "anyone", "description", "a;b", "latest_charge.id", paid.Effect.Aliases[0])
	faketest.Equal(t, "events", paid.EventTypes(), "payment_intent.created charge.succeeded payment_intent.succeeded")
	g.Do("GET /v1/events?type=payment_intent.succ*", "").Has("data.0.request.idempotency_key", "k", "data.0.data.object.id", paid.Effect.ID, "data.1", "")

	g.Do(pay, "currency=usd", faketest.KeyHeader, "j").Is(history.Invalid, 400).Has("error.code", "parameter_missing", "error.param", "amount")
	g.Do(pay, "amount=5&currency=usd&confirm=true&payment_method=pm_card_chargeDeclined", faketest.KeyHeader, "j").
		Is(history.Declined, 402).Has("error.type", "card_error")
	faketest.Equal(t, "payments", len(g.Do("GET /v1/payment_intents", "").JSON().Items("data")), 2)
}

func TestKeysCoverTheAccountAndParsedParameters(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do(pay, "amount=5&currency=usd&metadata[a]=x+y", faketest.KeyHeader, "k").Is(history.Committed, 200)
	g.Do(pay, "metadata%5Ba%5D=x%20y&currency=usd&amount=5", faketest.KeyHeader, "k").Is(history.Replayed, 200)
	g.Do("POST /v1/charges", "amount=5&currency=usd&metadata[a]=x+y", faketest.KeyHeader, "k").Is(history.Mismatched, 400).Has("error.type", "idempotency_error")
	g.Do(pay, "amount=5&currency=usd", faketest.KeyHeader, "k", "Stripe-Account", "acct_2").Is(history.Committed, 200)
	faketest.Equal(t, "the ignored key", g.Do(pay, "amount=5&currency=usd&idempotency_key=k").Call().IgnoredKey, "k")

	g.Begun(faketest.Ask(pay, "amount=5&currency=usd", faketest.KeyHeader, "j")).CommitAndFail()
	faketest.Equal(t, "the stored hint", g.Do(pay, "amount=5&currency=usd", faketest.KeyHeader, "j").Response().Header["Stripe-Should-Retry"], "false")
}

func TestStepsHappenOnce(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	id := g.Do(pay, "amount=500&currency=usd&capture_method=manual").Effect.ID
	for _, step := range [][3]string{{"confirm", "confirmation", "requires_capture"}, {"capture", "capture", "succeeded"}} {
		x := g.Do(pay+"/"+id+"/"+step[0], "amount_to_capture=300").Is(history.Committed, 200).Has("status", step[2])
		faketest.Equal(t, "the effect", fmt.Sprint(x.Effect.Kind, x.Effect.Update, x.Effect.Parent), fmt.Sprint(step[1], true, id))
		g.Do(pay+"/"+id+"/"+step[0], "").Is(history.Invalid, 400).Has("error.code", "payment_intent_unexpected_state")
	}
	g.Do(pay+"/"+id+"/cancel", "").Is(history.Invalid, 400)
	g.Do("POST /v1/refunds", "payment_intent="+id).Has("amount", "300")

	g.Do(pay+"/"+id, "metadata[a]=1").Is(history.Committed, 200)
	g.Do(pay+"/"+id, "metadata[a]=1").Is(history.Unchanged, 200).Has("metadata.a", "1")
	g.Do(pay+"/"+id, "shipping[name]=ann").Is(history.Committed, 200)
	g.Do(pay+"/"+id, "shipping[name]=ann").Is(history.Unchanged, 200)

	id = g.Do(pay, "amount=500&currency=usd").Effect.ID
	g.Do(pay+"/"+id+"/cancel", "").Is(history.Committed, 200).Has("status", "canceled")
	g.Do("POST /v1/refunds", "payment_intent="+id).Is(history.Invalid, 400)
}

func TestRefundsUseUpAPaymentThatWasThereBefore(t *testing.T) {
	g := faketest.New(t, "{like: stripe-v1, objects: {payment: [{id: pi_1, amount: 1000}, {id: ch_2, amount: 50}]}}")
	faketest.Equal(t, "the parent", g.Do("POST /v1/refunds", "payment_intent=pi_1&amount=600").Effect.Parent, "pi_1")
	g.Do("POST /v1/refunds", "payment_intent=pi_1&amount=600").Is(history.Invalid, 400).Has("error.code", "amount_too_large")
	faketest.Equal(t, "the parent", g.Do("POST /v1/refunds", "charge=ch_1").Has("amount", "400").Effect.Parent, "pi_1")
	g.Do("POST /v1/refunds", "payment_intent=pi_1").Is(history.Invalid, 400).Has("error.code", "charge_already_refunded")
	g.Do("GET /v1/charges/ch_1", "").Has("refunded", "true", "amount_refunded", "1000")
	g.Do("POST /v1/charges/ch_2/refunds", "").Has("amount", "50")
	faketest.Equal(t, "refunds", len(g.Do("GET /v1/refunds?payment_intent=pi_1", "").JSON().Items("data")), 2)
	g.Do("POST /v1/refunds", "payment_intent=pi_9").Is(history.Invalid, 400).Says("objects")

	faketest.New(t, "stripe-v1").Do("GET /v1/payment_intents/pi_1", "").Is(history.Read, 404)
}

func threePayments(t *testing.T) *faketest.Rig {
	g := faketest.New(t, "stripe-v1")
	for i, op := range []string{"one", "it's", "three"} {
		g.Do(pay, fmt.Sprintf("amount=%d&currency=usd&confirm=true&customer=c%d&metadata[op]=%s", i+1, i%2, op))
		g.Advance(time.Minute)
	}
	return g
}

func amounts(x faketest.Exchange) string {
	var all string
	for _, payment := range x.Is(history.Read, 200).JSON().Members("data") {
		all += payment.Text("amount")
	}
	return all
}

func TestLists(t *testing.T) {
	g := threePayments(t)
	payments := g.Do("GET /v1/payment_intents", "").JSON()
	oldest, middle, newest := payments.Text("data.2.id"), payments.Text("data.1.id"), payments.Text("data.0.id")
	for query, want := range map[string]string{
		"": "321", "limit=2": "32", "customer=c0": "31", "starting_after=" + newest: "21", "ending_before=" + oldest: "32",
		"limit=1&ending_before=" + oldest: "2", "customer=c0&starting_after=" + middle: "1",
		fmt.Sprint("created[gte]=", faketest.Epoch.Unix()+60): "32", fmt.Sprint("created[lt]=", faketest.Epoch.Unix()+60): "1",
	} {
		faketest.Equal(t, query, amounts(g.Do("GET /v1/payment_intents?"+query, "")), want)
	}
	g.Do("GET /v1/payment_intents?metadata[op]=one", "").Is(history.Invalid, 400).Has("error.code", "parameter_unknown")
}

func TestSearch(t *testing.T) {
	g := threePayments(t)
	search := func(query, more string) faketest.Exchange {
		return g.Do("GET /v1/payment_intents/search?query="+url.QueryEscape(query)+more, "")
	}
	for query, want := range map[string]string{
		`metadata['op']:'one'`: "1", `metadata["op"]:"it's"`: "2", `metadata['op']:'it\'s'`: "2", `metadata['op']:'on'`: "",
		`status:'succeeded' AND customer:"c0" AND amount>1`: "3", `customer:'c0' amount<=1`: "1", `amount:1 OR amount:3`: "31",
		`-customer:'c0'`: "2", `-metadata['op']:null`: "321",
	} {
		faketest.Equal(t, query, amounts(search(query, "")), want)
	}
	first := search("currency:'usd'", "&limit=2").Has("has_more", "true")
	faketest.Equal(t, "the second page", amounts(search("currency:'usd'", "&limit=2&page="+first.JSON().Text("next_page"))), "1")
	for _, bad := range []string{"", "one", "description:'x'", "amount:1 AND amount:2 OR amount:3"} {
		search(bad, "").Is(history.Invalid, 400)
	}

	g.Crowd()
	faketest.Equal(t, "in a crowd", amounts(search(`metadata['op']:'one'`, "")), "1")
	g.Lagging(faketest.Ask("GET /v1/payment_intents/search?query=amount:77", "")).Is(history.Read, 200)
}

func TestV2ReplaysTheAccountAsItIsNow(t *testing.T) {
	g := faketest.New(t, "stripe-v2")
	create := func() faketest.Exchange {
		return g.Do("POST /v2/core/accounts", `{"display_name":"old"}`, faketest.KeyHeader, "k", "Stripe-Version", apiVersion)
	}
	id := create().Effect.ID
	g.Do("POST /v2/core/accounts/"+id, `{"display_name":"new"}`, faketest.KeyHeader, "k", "Stripe-Version", apiVersion).Is(history.Committed, 200)
	create().Is(history.Replayed, 200).Has("display_name", "new")
	g.Do("POST /v2/core/accounts", "{}").Is(history.Invalid, 400).Says("Stripe-Version")

	meter := func() faketest.Exchange {
		return g.Do("POST /v2/billing/meter_events", `{"event_name":"e","payload":{"value":"1"},"identifier":"i"}`, "Stripe-Version", apiVersion)
	}
	meter().Is(history.Committed, 200)
	meter().Is(history.Invalid, 400)
	g.Advance(24 * time.Hour)
	meter().Is(history.Committed, 200)
}
