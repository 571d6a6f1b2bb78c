package fake

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

const pay = "POST /v1/payment_intents"

func eventTypes(x ended) string {
	var types []string
	for _, e := range x.Events() {
		types = append(types, e.Type)
	}
	return strings.Join(types, " ")
}

func TestStripeQuickPayments(t *testing.T) {
	g := newRig(t, "stripe-v1")
	g.do(pay, "amount=500&currency=USD").is(history.Committed, 200).has("status", "requires_payment_method", "currency", "usd")
	paid := g.do(pay, "amount=500&currency=usd&confirm=True&customer=anyone&description=a;b&expand[]=latest_charge", keyHeader, "k")
	paid.has("status", "succeeded", "customer", "anyone", "description", "a;b", "latest_charge.id", paid.effect.Aliases[0])
	equal(t, "events", eventTypes(paid), "payment_intent.created payment_intent.succeeded")
	g.do("GET /v1/events?type=payment_intent.succ*", "").has("data.0.request.idempotency_key", "k", "data.0.data.object.id", paid.effect.ID, "data.1", "")

	g.do(pay, "currency=usd", keyHeader, "j").is(history.Invalid, 400).has("error.code", "parameter_missing", "error.param", "amount")
	g.do(pay, "amount=5&currency=usd&confirm=true&payment_method=pm_card_chargeDeclined", keyHeader, "j").
		is(history.Declined, 402).has("error.type", "card_error")
	equal(t, "payments", len(g.do("GET /v1/payment_intents", "").json().Items("data")), 2)
}

func TestStripeKeysCoverTheAccountAndParsedParameters(t *testing.T) {
	g := newRig(t, "stripe-v1")
	g.do(pay, "amount=5&currency=usd&metadata[a]=x+y", keyHeader, "k").is(history.Committed, 200)
	g.do(pay, "metadata%5Ba%5D=x%20y&currency=usd&amount=5", keyHeader, "k").is(history.Replayed, 200)
	g.do("POST /v1/charges", "amount=5&currency=usd&metadata[a]=x+y", keyHeader, "k").is(history.Mismatched, 400).has("error.type", "idempotency_error")
	g.do(pay, "amount=5&currency=usd", keyHeader, "k", "Stripe-Account", "acct_2").is(history.Committed, 200)
	equal(t, "the ignored key", g.do(pay, "amount=5&currency=usd&idempotency_key=k").Call().IgnoredKey, "k")

	g.begun(ask(pay, "amount=5&currency=usd", keyHeader, "j")).CommitAndFail()
	equal(t, "the stored hint", g.do(pay, "amount=5&currency=usd", keyHeader, "j").Response().Header["Stripe-Should-Retry"], "false")
}

func TestStripeStepsHappenOnce(t *testing.T) {
	g := newRig(t, "stripe-v1")
	id := g.do(pay, "amount=500&currency=usd&capture_method=manual").effect.ID
	for _, step := range [][3]string{{"confirm", "confirmation", "requires_capture"}, {"capture", "capture", "succeeded"}} {
		x := g.do(pay+"/"+id+"/"+step[0], "amount_to_capture=300").is(history.Committed, 200).has("status", step[2])
		equal(t, "the effect", fmt.Sprint(x.effect.Kind, x.effect.Update, x.effect.Parent), fmt.Sprint(step[1], true, id))
		g.do(pay+"/"+id+"/"+step[0], "").is(history.Invalid, 400).has("error.code", "payment_intent_unexpected_state")
	}
	g.do(pay+"/"+id+"/cancel", "").is(history.Invalid, 400)
	g.do("POST /v1/refunds", "payment_intent="+id).has("amount", "300")

	g.do(pay+"/"+id, "metadata[a]=1").is(history.Committed, 200)
	g.do(pay+"/"+id, "metadata[a]=1").is(history.Unchanged, 200).has("metadata.a", "1")
	g.do(pay+"/"+id, "shipping[name]=ann").is(history.Committed, 200)
	g.do(pay+"/"+id, "shipping[name]=ann").is(history.Unchanged, 200)

	id = g.do(pay, "amount=500&currency=usd").effect.ID
	g.do(pay+"/"+id+"/cancel", "").is(history.Committed, 200).has("status", "canceled")
	g.do("POST /v1/refunds", "payment_intent="+id).is(history.Invalid, 400)
}

func TestStripeRefundsUseUpAPaymentThatWasThereBefore(t *testing.T) {
	g := newRig(t, "{like: stripe-v1, objects: {payment: [{id: pi_1, amount: 1000}, {id: ch_2, amount: 50}]}}")
	equal(t, "the parent", g.do("POST /v1/refunds", "payment_intent=pi_1&amount=600").effect.Parent, "pi_1")
	g.do("POST /v1/refunds", "payment_intent=pi_1&amount=600").is(history.Invalid, 400).has("error.code", "amount_too_large")
	equal(t, "the parent", g.do("POST /v1/refunds", "charge=ch_1").has("amount", "400").effect.Parent, "pi_1")
	g.do("POST /v1/refunds", "payment_intent=pi_1").is(history.Invalid, 400).has("error.code", "charge_already_refunded")
	g.do("GET /v1/charges/ch_1", "").has("refunded", "true", "amount_refunded", "1000")
	g.do("POST /v1/charges/ch_2/refunds", "").has("amount", "50")
	equal(t, "refunds", len(g.do("GET /v1/refunds?payment_intent=pi_1", "").json().Items("data")), 2)
	g.do("POST /v1/refunds", "payment_intent=pi_9").is(history.Invalid, 400).says("objects")

	newRig(t, "stripe-v1").do("GET /v1/payment_intents/pi_1", "").is(history.Read, 404)
}

func threePayments(t *testing.T) *rig {
	g := newRig(t, "stripe-v1")
	for i, op := range []string{"one", "it's", "three"} {
		g.do(pay, fmt.Sprintf("amount=%d&currency=usd&confirm=true&customer=c%d&metadata[op]=%s", i+1, i%2, op))
		g.advance(time.Minute)
	}
	return g
}

func amounts(x ended) string {
	var all string
	for _, payment := range x.is(history.Read, 200).json().Members("data") {
		all += payment.Text("amount")
	}
	return all
}

func TestStripeLists(t *testing.T) {
	g := threePayments(t)
	ids := g.store.All(intentObject)
	for query, want := range map[string]string{
		"": "321", "limit=2": "32", "customer=c0": "31", "starting_after=" + ids[2].ID: "21", "ending_before=" + ids[0].ID: "32",
		"limit=1&ending_before=" + ids[0].ID: "2", "customer=c0&starting_after=" + ids[1].ID: "1",
		fmt.Sprint("created[gte]=", epoch.Unix()+60): "32", fmt.Sprint("created[lt]=", epoch.Unix()+60): "1",
	} {
		equal(t, query, amounts(g.do("GET /v1/payment_intents?"+query, "")), want)
	}
	g.do("GET /v1/payment_intents?metadata[op]=one", "").is(history.Invalid, 400).has("error.code", "parameter_unknown")
}

func TestStripeSearch(t *testing.T) {
	g := threePayments(t)
	search := func(query, more string) ended {
		return g.do("GET /v1/payment_intents/search?query="+url.QueryEscape(query)+more, "")
	}
	for query, want := range map[string]string{
		`metadata['op']:'one'`: "1", `metadata["op"]:"it's"`: "2", `metadata['op']:'it\'s'`: "2", `metadata['op']:'on'`: "",
		`status:'succeeded' AND customer:"c0" AND amount>1`: "3", `customer:'c0' amount<=1`: "1", `amount:1 OR amount:3`: "31",
		`-customer:'c0'`: "2", `-metadata['op']:null`: "321",
	} {
		equal(t, query, amounts(search(query, "")), want)
	}
	first := search("currency:'usd'", "&limit=2").has("has_more", "true")
	equal(t, "the second page", amounts(search("currency:'usd'", "&limit=2&page="+first.json().Text("next_page"))), "1")
	for _, bad := range []string{"", "one", "description:'x'", "amount:1 AND amount:2 OR amount:3"} {
		search(bad, "").is(history.Invalid, 400)
	}

	g.Crowd()
	equal(t, "in a crowd", amounts(search(`metadata['op']:'one'`, "")), "1")
	g.lagging(ask("GET /v1/payment_intents/search?query=amount:77", "")).is(history.Read, 200)
}

func TestStripeV2ReplaysTheAccountAsItIsNow(t *testing.T) {
	g := newRig(t, "stripe-v2")
	create := func() ended {
		return g.do("POST /v2/core/accounts", `{"display_name":"old"}`, keyHeader, "k", "Stripe-Version", stripeVersion)
	}
	id := create().effect.ID
	g.do("POST /v2/core/accounts/"+id, `{"display_name":"new"}`, keyHeader, "k", "Stripe-Version", stripeVersion).is(history.Committed, 200)
	create().is(history.Replayed, 200).has("display_name", "new")
	g.do("POST /v2/core/accounts", "{}").is(history.Invalid, 400).says("Stripe-Version")

	meter := func() ended {
		return g.do("POST /v2/billing/meter_events", `{"event_name":"e","payload":{"value":"1"},"identifier":"i"}`, "Stripe-Version", stripeVersion)
	}
	meter().is(history.Committed, 200)
	meter().is(history.Invalid, 400)
	g.advance(day)
	meter().is(history.Committed, 200)
}
