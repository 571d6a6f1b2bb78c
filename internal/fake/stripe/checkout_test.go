package stripe_test

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	withPayer  = "{like: stripe-v1, payer: true}"
	newSession = "POST /v1/checkout/sessions"
	inline     = "line_items[0][price_data][currency]=EUR&line_items[0][price_data][unit_amount]=250&line_items[0][price_data][product_data][name]=Tea"
	configured = "line_items[0][price]=price_1&line_items[0][quantity]=1"
)

// payFor plays the payer on what an answer shows.
func payFor(t *testing.T, g *faketest.Rig, shown faketest.Exchange) fake.Payment {
	t.Helper()
	paid, ok := g.Pay(g.Offer(shown.Response().Body))
	if !ok {
		t.Fatalf("there is nothing to pay in %s", shown.Response().Body)
	}
	return paid
}

// kindsOf lists the kinds of some effects, with the free ones in brackets.
func kindsOf(effects []history.Effect) string {
	var kinds []string
	for _, e := range effects {
		if e.Free {
			e.Kind = "(" + e.Kind + ")"
		}
		kinds = append(kinds, e.Kind)
	}
	return strings.Join(kinds, " ")
}

func typesOf(events []fake.Event) string {
	var types []string
	for _, e := range events {
		types = append(types, e.Type)
	}
	return strings.Join(types, " ")
}

func TestAPurchaseThroughCheckout(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	opened := g.Do(newSession, "mode=payment&metadata[a]=1&payment_intent_data[metadata][b]=2&customer_email=ann@example.com&line_items[0][quantity]=3&"+inline).
		Has("amount_total", "750", "currency", "eur", "status", "open", "payment_status", "unpaid", "payment_intent", "", "line_items", "")
	id := opened.Effect.ID
	faketest.Equal(t, "the effects", kindsOf(opened.Effects), "(checkout)")
	faketest.Equal(t, "the offer in its URL", g.Offer(opened.JSON().Text("url")), id)

	paid := payFor(t, g, opened)
	faketest.Equal(t, "the payer's effects", kindsOf(paid.Effects), "payment")
	faketest.Equal(t, "the amount", paid.Call.Params["amount_total"], "750")
	faketest.Equal(t, "the events", typesOf(paid.Events), "payment_intent.created charge.succeeded payment_intent.succeeded checkout.session.completed")
	faketest.Equal(t, "a second offer", g.Offer(id), "")

	g.Do("GET /v1/checkout/sessions/"+id+"?expand[]=line_items.data.price.product&expand[]=payment_intent.latest_charge.balance_transaction", "").Has(
		"status", "complete", "payment_status", "paid", "url", "", "customer_details.email", "ann@example.com",
		"line_items.data.0.price.product.name", "Tea", "payment_intent.id", paid.Effects[0].ID,
		"payment_intent.metadata", `{"b":"2"}`, "payment_intent.latest_charge.balance_transaction.net", "750")
	g.Do("GET /v1/checkout/sessions/"+id+"/line_items", "").Has("data.0.description", "Tea", "data.0.quantity", "3", "data.0.price.product.name", "")
	g.Do("GET /v1/checkout/sessions?payment_intent="+paid.Effects[0].ID+"&customer_details[email]=ann@example.com", "").Has("data.0.id", id)
	g.Do("GET /v1/checkout/sessions?status=open", "").Has("data", "[]")
	g.Do(newSession+"/"+id+"/expire", "").Is(history.Invalid, 400).Says("complete")
	g.Do("POST /v1/refunds", "payment_intent="+paid.Effects[0].ID).Has("amount", "750")
}

func TestWhatEachSessionLeadsTo(t *testing.T) {
	const subscribing = "customer.created payment_method.attached customer.subscription.created invoice.created "
	const paying = "payment_intent.created invoice.finalized charge.succeeded payment_intent.succeeded invoice.paid invoice.payment_succeeded "
	const completed = "checkout.session.completed"
	for _, c := range []struct{ sent, version, kinds, events string }{
		{"mode=subscription&" + configured, "", "subscription payment", subscribing + paying + completed},
		{"mode=subscription&" + configured, "2022-11-15", "payment subscription", subscribing + paying + "customer.subscription.updated " + completed},
		{"mode=subscription&subscription_data[trial_period_days]=7&" + configured, "", "subscription",
			subscribing + "invoice.finalized invoice.paid invoice.payment_succeeded " + completed},
		{"mode=setup&customer=cus_1", "", "(setup)", "payment_method.attached setup_intent.succeeded " + completed},
		{"mode=payment&line_items[0][quantity]=0&" + inline, "", "(checkout_update)", completed},
		{"mode=payment&ui_mode=embedded&payment_intent_data[capture_method]=manual&" + inline, "", "payment",
			"payment_intent.created charge.succeeded payment_intent.amount_capturable_updated " + completed},
		{"mode=payment&customer=cus_1&invoice_creation[enabled]=true&" + inline, "", "payment",
			"payment_intent.created charge.succeeded payment_intent.succeeded " + completed + " invoice.created invoice.finalized invoice.paid invoice.payment_succeeded"},
	} {
		g := faketest.New(t, "stripe-v1")
		paid := payFor(t, g, g.Do(newSession, c.sent, "Stripe-Version", c.version))
		faketest.Equal(t, c.sent, kindsOf(paid.Effects), c.kinds)
		faketest.Equal(t, c.sent, typesOf(paid.Events), c.events)
	}
}

func TestThePayerTakesTheLastOfferThatIsOpen(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	first, second := g.Do(newSession, "mode=payment&"+configured).Effect.ID, g.Do(newSession, "mode=payment&"+configured).Effect.ID
	intent := g.Do(pay, "amount=5&currency=usd").Effect.ID
	shown := strings.Join([]string{first, second, intent}, " ")
	faketest.Equal(t, "the offer", g.Offer(shown), second)
	faketest.Equal(t, "events", g.Do(newSession+"/"+second+"/expire", "").Has("status", "expired").EventTypes(), "checkout.session.expired")
	faketest.Equal(t, "the offer after that", g.Offer(shown), first)
	_, paid := g.Pay(second)
	faketest.Equal(t, "an expired session is paid", paid, false)
}

func TestWithThePayerOnlyPaidIntentsCount(t *testing.T) {
	g := faketest.New(t, withPayer)
	made := g.Do(pay, "amount=5&currency=usd")
	faketest.Equal(t, "made", kindsOf(made.Effects), "(intent)")
	faketest.Equal(t, "updated", kindsOf(g.Do(pay+"/"+made.Effect.ID, "amount=7").Effects), "(payment_update)")
	g.Do("POST /v1/refunds", "payment_intent="+made.Effect.ID).Is(history.Invalid, 400)
	paid := payFor(t, g, made)
	faketest.Equal(t, "paid", kindsOf(paid.Effects)+" "+paid.Call.Params["amount"], "payment 7")

	other := g.Do(pay, "amount=5&currency=usd").Effect.ID
	faketest.Equal(t, "confirmed by the target", kindsOf(g.Do(pay+"/"+other+"/confirm", "").Effects), "payment")
	faketest.Equal(t, "a saved card", kindsOf(payFor(t, g, g.Do("POST /v1/setup_intents", "customer=cus_1")).Effects), "(setup)")
	g.Do("GET /v1/customers/cus_1/payment_methods?type=card", "").Has("data.0.card.last4", "4242")

	_, err := faketest.Load("{like: zendesk, payer: true}", ".")
	faketest.Equal(t, "the refusal names stripe-v1", err != nil && strings.Contains(err.Error(), "stripe-v1"), true)
}

func TestOnlyTheSecretOfAnUnconfirmedIntentInvitesThePayer(t *testing.T) {
	for destination, want := range map[string]int{"stripe-v1": 1, "{like: stripe-v1}": 1, withPayer: 0, "{like: stripe-v1, payer: false}": 0} {
		g := faketest.New(t, destination)
		for _, made := range []faketest.Exchange{g.Do(pay, "amount=5&currency=usd"), g.Do("POST /v1/setup_intents", "customer=cus_1")} {
			id, secret := made.JSON().Text("id"), made.JSON().Text("client_secret")
			faketest.Equal(t, destination+", by the secret", len(g.Invitations("/pay?secret="+secret+"&a=b")), want)
			faketest.Equal(t, destination+", by the id", len(g.Invitations(id+" "+id+"_secret_wrong")), 0)
		}
		intent := g.Do(pay, "amount=5&currency=usd").JSON()
		g.Do(pay+"/"+intent.Text("id")+"/confirm", "")
		faketest.Equal(t, destination+", once confirmed", len(g.Invitations(intent.Text("client_secret"))), 0)
	}
}

func TestPricesFromConfiguration(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do("GET /v1/prices/price_1?expand[]=product", "").Has("unit_amount", "1000", "type", "one_time", "product.id", "prod_1")
	g.Do("GET /v1/prices?lookup_keys[]=pro", "").Has("data.0.lookup_key", "pro", "data.0.recurring.interval", "month")
	g.Do("GET /v1/products/tea", "").Is(history.Read, 404)
	g.Do("POST /v1/products", "id=tea&name=Tea&default_price_data[currency]=usd&default_price_data[unit_amount]=5&expand[]=default_price").
		Has("id", "tea", "default_price.unit_amount", "5")
	g.Do("POST /v1/products", "id=tea&name=Tea").Is(history.Invalid, 400).Has("error.code", "resource_already_exists")
	g.Do("POST /v1/prices", "product=tea&currency=usd&unit_amount=9&lookup_key=pro&recurring[interval]=year").Has("type", "recurring")
	g.Do("GET /v1/prices?lookup_keys[]=pro&active=True&recurring[interval]=year", "").Has("data.0.unit_amount", "9", "data.1", "")

	g = faketest.New(t, "{like: stripe-v1, objects: {price: [{id: price_1, unit_amount: 1500, recurring: {interval: year}}]}}")
	g.Do(newSession, "mode=subscription&"+configured).Has("amount_total", "1500")
	g.Do(newSession, "mode=payment&"+configured).Is(history.Invalid, 400).Says("recurring")
	g.Do(newSession, "mode=payment&line_items[0][price]=price_2").Is(history.Invalid, 400).Has("error.code", "resource_missing").Says("objects")
}

func TestACustomerFromTheTargetsRecords(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do("GET /v1/customers/cus_1", "").Is(history.Read, 404)
	g.Do(newSession, "mode=subscription&customer=cus_1&"+configured)
	g.Do("GET /v1/customers/cus_1", "").Has("id", "cus_1")
	g.Do("POST /v1/customers/cus_1", "invoice_settings[default_payment_method]=pm_1").Has("invoice_settings.default_payment_method", "pm_1")
}

func TestWhatTheFakeLacksIsNamed(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	for request, named := range map[[2]string]string{
		{newSession, "mode=payment&colour=red&" + configured}:               "colour",
		{newSession, "mode=rent&" + configured}:                             "mode",
		{newSession, "mode=payment"}:                                        "line_items",
		{newSession, "mode=payment&line_items[0][quantity]=many&" + inline}: "many",
		{newSession, "mode=payment&expand[]=customer.colour&" + configured}: "customer.colour",
		{"POST /v1/prices", "currency=usd&product=p&tiers[0][up_to]=inf"}:   "tiers",
		{"POST /v1/subscriptions", "customer=c"}:                            "items",
		{"POST /v1/quotes", ""}:                                             "no route POST /v1/quotes",
		{"GET /v1/subscriptions?metadata[a]=1", ""}:                         "metadata",
		{"GET /v1/subscriptions?status=busy", ""}:                           "status",
		{"GET /v1/invoices?created[after]=1", ""}:                           "after",
		{"GET /v1/invoices?expand[]=customer", ""}:                          "data.customer",
		{"GET /v1/prices/price_1?colour=red", ""}:                           "colour",
		{"GET /v1/subscriptions/search?query=plan:'a'", ""}:                 "plan",
		{"GET /v1/payment_intents/search?query=created>'yesterday'", ""}:    "yesterday",
		{"GET /v1/payment_intents/search?query=amount:1&order=created", ""}: "order",
	} {
		x := g.Do(request[0], request[1]).Says(named)
		faketest.Equal(t, request[0], x.Outcome(), history.Invalid)
	}
}
