package stripe_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	subscribe = "POST /v1/subscriptions"
	twoSeats  = "customer=cus_1&items[0][price]=price_1&items[0][quantity]=2&metadata[op]=a"
)

func TestASubscriptionChargesAtOnce(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	made := g.Do(subscribe, twoSeats+"&expand[]=latest_invoice.payment_intent&expand[]=latest_invoice.payments").Has(
		"status", "active", "latest_invoice.status", "paid", "latest_invoice.payment_intent.amount_received", "2000",
		"latest_invoice.parent.subscription_details.metadata.op", "a", "latest_invoice.payments.data.0.amount_paid", "2000")
	faketest.Equal(t, "effects", kindsOf(made.Effects), "subscription (invoice) payment")
	id, item := made.Effect.ID, made.JSON().Text("items.data.0.id")
	month := faketest.Epoch.AddDate(0, 1, 0).Unix()
	faketest.Equal(t, "the period", made.JSON().Number("current_period_end")+made.JSON().Number("items.data.0.current_period_end"), 2*month)

	more := "items[0][id]=" + item + "&items[0][quantity]=5&proration_behavior=always_invoice"
	faketest.Equal(t, "an upgrade", kindsOf(g.Do(subscribe+"/"+id, more).Has("quantity", "5").Effects), "subscription_update payment")
	g.Do(subscribe+"/"+id, more).Is(history.Unchanged, 200)
	g.Do("GET /v1/invoices?subscription="+id, "").Has("data.0.amount_paid", "3000", "data.1.billing_reason", "subscription_create")
	g.Do(subscribe+"/"+id, "items[0][price]=price_1").Is(history.Invalid, 400).Says("already")
	g.Do(subscribe+"/"+id, "cancel_at_period_end=true").Is(history.Committed, 200)
	g.Do("GET /v1/events?type=customer.subscription.updated", "").Has("data.0.data.previous_attributes.cancel_at_period_end", "false")

	g.Do("GET /v1/subscriptions?customer=cus_1&price=price_1&expand[]=data.customer", "").Has("data.0.customer.id", "cus_1")
	faketest.Equal(t, "events", g.Do("DELETE /v1/subscriptions/"+id, "").Has("status", "canceled").EventTypes(), "customer.subscription.deleted")
	g.Do("DELETE /v1/subscriptions/"+id, "").Is(history.Invalid, 404).Has("error.code", "resource_missing").Says("No such subscription")
	g.Do(subscribe+"/"+id, "cancel_at_period_end=false").Is(history.Invalid, 400).Says("can only update")
	g.Do(subscribe+"/"+id, "metadata[why]=moved").Has("metadata.why", "moved", "status", "canceled")
	g.Do("GET /v1/subscriptions", "").Has("data", "[]")
	g.Do("GET /v1/subscriptions?status=all", "").Has("data.0.id", id)
}

func TestADeclinedSubscriptionIsIncomplete(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	decline := func(sent string) faketest.Exchange {
		x := g.Begun(faketest.Ask(subscribe, twoSeats+sent))
		x.Decline()
		return x
	}
	decline("&payment_behavior=error_if_incomplete").Is(history.Declined, 402)
	made := decline("&expand[]=latest_invoice.payment_intent").Is(history.Declined, 200).Has(
		"status", "incomplete", "latest_invoice.payment_intent.last_payment_error.code", "card_declined").JSON()
	g.Do("GET /v1/subscriptions", "").Has("data", "[]")
	paid := g.Do("POST /v1/invoices/"+made.Text("latest_invoice.id")+"/pay", "payment_method=pm_card_visa")
	faketest.Equal(t, "with another card", kindsOf(paid.Effects), "payment subscription")
	g.Do("GET /v1/subscriptions", "").Has("data.0.id", made.Text("id"), "data.0.status", "active")
}

func TestATrialWithoutACardAsksForOne(t *testing.T) {
	const trial = twoSeats + "&trial_period_days=7&payment_behavior=default_incomplete&expand[]=pending_setup_intent"
	g := faketest.New(t, withPayer)
	g.Do(subscribe, trial+"&default_payment_method=pm_1").Has("pending_setup_intent", "")
	made := g.Do(subscribe, trial).Has("status", "trialing", "pending_setup_intent.customer", "cus_1")
	payFor(t, g, made)
	g.Do("GET /v1/subscriptions/"+made.JSON().Text("id")+"?expand[]=default_payment_method", "").Has(
		"pending_setup_intent", "", "default_payment_method.customer", "cus_1")
}

func TestASubscriptionThatWaits(t *testing.T) {
	const incomplete = twoSeats + "&payment_behavior=default_incomplete&expand[]=latest_invoice.confirmation_secret"
	for _, c := range []struct{ destination, sent, status, kinds string }{
		{"stripe-v1", incomplete, "incomplete", "subscription (invoice)"},
		{withPayer, incomplete, "incomplete", "(intent) (invoice)"},
		{"stripe-v1", twoSeats + "&default_payment_method=pm_card_chargeDeclined", "incomplete", "subscription (invoice)"},
		{"stripe-v1", twoSeats + "&trial_period_days=3", "trialing", "subscription (invoice)"},
		{"stripe-v1", twoSeats + "&collection_method=send_invoice&days_until_due=3", "active", "subscription (invoice)"},
	} {
		faketest.Equal(t, c.sent, kindsOf(faketest.New(t, c.destination).Do(subscribe, c.sent).Has("status", c.status).Effects), c.kinds)
	}

	g := faketest.New(t, withPayer)
	made := g.Do(subscribe, incomplete)
	paid := payFor(t, g, made)
	faketest.Equal(t, "once it is paid", kindsOf(paid.Effects)+" "+paid.Call.Params["metadata.op"], "payment subscription a")
	g.Do("GET /v1/subscriptions/"+made.Effect.ID, "").Has("status", "active")
}

func TestASubscriptionFromBeforeTheTrial(t *testing.T) {
	g := faketest.New(t, "{like: stripe-v1, objects: {subscription: [{id: sub_1, customer: cus_1, price: price_1}], customer: [{id: cus_1}]}}")
	g.Do("GET /v1/customers/cus_1?expand[]=subscriptions", "").Has("subscriptions.data.0.items.data.0.price.id", "price_1")
	faketest.Equal(t, "events", g.Do("DELETE /v1/customers/cus_1", "").EventTypes(), "customer.subscription.deleted customer.deleted")
}

func TestAnInvoiceIsPaidOnce(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do("POST /v1/invoiceitems", "customer=cus_1&amount=700&currency=eur").Is(history.Committed, 200)
	g.Do("POST /v1/invoices", "customer=cus_1").Has("total", "0")
	id := g.Do("POST /v1/invoices", "customer=cus_1&pending_invoice_items_behavior=include").Has("total", "700", "currency", "eur").Effect.ID
	credit := g.Do("POST /v1/invoiceitems", "customer=cus_1&amount=-200&currency=eur&invoice="+id).Effect.ID
	g.Do("GET /v1/invoices/"+id+"/lines?limit=1", "").Has("data.0.amount", "700", "has_more", "true")
	g.Do("DELETE /v1/invoiceitems/"+credit, "").Has("deleted", "true")

	invoice := "POST /v1/invoices/" + id
	faketest.Equal(t, "events", g.Do(invoice+"/finalize", "").Has("status", "open", "amount_due", "700").EventTypes(), "payment_intent.created invoice.finalized")
	g.Do(invoice+"/finalize", "").Is(history.Invalid, 400)
	g.Do("POST /v1/invoiceitems", "customer=cus_1&amount=1&invoice="+id).Is(history.Invalid, 400).Has("error.code", "invoice_not_editable")
	g.Do(invoice+"/pay", "payment_method=pm_card_chargeDeclined").Is(history.Declined, 402)
	paid := g.Do(invoice+"/pay", "").Has("status", "paid", "amount_paid", "700")
	faketest.Equal(t, "paying", kindsOf(paid.Effects)+": "+paid.EventTypes(), "payment: charge.succeeded payment_intent.succeeded invoice.paid invoice.payment_succeeded")
	g.Do(invoice+"/pay", "").Is(history.Invalid, 400).Says("already paid")
	g.Do(invoice+"/void", "").Is(history.Invalid, 400)
}

func TestAnInvoiceThatMovesNoMoney(t *testing.T) {
	for step, want := range map[string]string{"/pay?paid_out_of_band=true": "invoice_update", "/void": "invoice_voiding", "/send": "invoice_sending"} {
		g := faketest.New(t, "stripe-v1")
		id := g.Do("POST /v1/invoices", "customer=cus_1").Effect.ID
		g.Do("POST /v1/invoiceitems", "customer=cus_1&pricing[price]=price_1&invoice="+id).Has("amount", "1000")
		g.Do("POST /v1/invoices/"+id+"/finalize", "")
		faketest.Equal(t, step, kindsOf(g.Do("POST /v1/invoices/"+id+step, "").Effects), want)
		g.Do("GET /v1/charges", "").Has("data", "[]")
	}
}

func TestTransfersMoveTheBalance(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	seller := g.Do("POST /v1/accounts", "type=express&capabilities[transfers][requested]=true").Has("capabilities.transfers", "active").Effect.ID
	g.Do("POST /v1/account_links", "type=account_onboarding&account="+seller).Says("https://connect.stripe.com/")
	g.Do(pay, "amount=900&currency=eur&confirm=true")
	id := g.Do("POST /v1/transfers", "amount=500&currency=eur&transfer_group=g&destination="+seller).Effect.ID
	faketest.Equal(t, "the parent", g.Do("POST /v1/transfers/"+id+"/reversals", "amount=100").Effect.Parent, id)
	g.Do("POST /v1/transfers/"+id+"/reversals", "amount=401").Is(history.Invalid, 400)
	g.Do("GET /v1/transfers?transfer_group=g&expand[]=data.destination", "").Has("data.0.amount_reversed", "100", "data.0.destination.type", "express")
	g.Do("GET /v1/balance", "").Has("available.0.currency", "eur", "available.0.amount", "500")
	g.Do("GET /v1/balance", "", "Stripe-Account", seller).Has("available.0.amount", "400")
	g.Do("GET /v1/account", "", "Stripe-Account", seller).Has("id", seller)
}

func TestSavingACard(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	card := g.Do("POST /v1/payment_methods/pm_card_visa/attach", "customer=cus_1").Has("customer", "cus_1").Effect.ID
	g.Do("POST /v1/payment_methods/"+card+"/attach", "customer=cus_1").Is(history.Unchanged, 200)
	g.Do("POST /v1/payment_methods/"+card+"/attach", "customer=cus_2").Is(history.Invalid, 400)
	g.Do("POST /v1/payment_methods/"+card+"/detach", "").Has("customer", "")
	g.Do("POST /v1/payment_methods/"+card+"/detach", "").Is(history.Invalid, 400)

	setup := g.Do("POST /v1/setup_intents", "customer=cus_2").Has("status", "requires_payment_method").Effect.ID
	g.Do("POST /v1/setup_intents/"+setup+"/confirm", "payment_method="+card).Has("status", "succeeded")
	g.Do("POST /v1/setup_intents/"+setup+"/cancel", "").Is(history.Invalid, 400).Has("error.code", "setup_intent_unexpected_state")
	g.Do("GET /v1/payment_methods?customer=cus_2&type=card", "").Has("data.0.id", card, "data.1", "")
	faketest.Equal(t, "the portal", kindsOf(g.Do("POST /v1/billing_portal/sessions", "customer=cus_2").Says("https://billing.stripe.com/").Effects), "(portal)")
}

func TestWhatWouldBeAnEmptySuccessIsRefused(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	for path, says := range map[string]string{
		"subscriptions?status=paid":             "Invalid status",
		"invoices?status=all":                   "Invalid status",
		"charges?created[gte]=2026-01-01":       "whole seconds",
		"charges?created=today":                 "whole seconds",
		"payment_methods?customer=cus_1":        "objects",
		"customers/cus_1/payment_methods":       "objects",
		"invoices/upcoming?subscription=sub_12": "lacks the route",
	} {
		g.Do("GET /v1/"+path, "").Says(says).Has("error.type", "invalid_request_error")
	}
	paid := g.Do(pay, "amount=900&currency=usd&confirm=true").JSON()
	const transfer = "amount=5&currency=usd&destination=acct_1&source_transaction="
	g.Do("POST /v1/transfers", transfer+paid.Text("id")).Is(history.Invalid, 400).Says("latest_charge")
	g.Do("POST /v1/transfers", transfer+paid.Text("latest_charge")).Is(history.Committed, 200)
}

func TestACardFromBeforeTheTrial(t *testing.T) {
	g := faketest.New(t, "{like: stripe-v1, objects: {payment_method: [{id: pm_1, customer: cus_1}], customer: [{id: cus_2}]}}")
	g.Do("GET /v1/customers/cus_1/payment_methods?type=card", "").Has("data.0.id", "pm_1")
	g.Do("GET /v1/payment_methods?customer=cus_2", "").Has("data", "[]")
}
