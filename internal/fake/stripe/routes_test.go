package stripe_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestInvoicePayments(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	invoice := g.Do(subscribe, twoSeats+"&expand[]=latest_invoice").JSON().Child("latest_invoice")
	g.Do(subscribe, twoSeats+"&payment_behavior=default_incomplete")
	found := g.Do("GET /v1/invoice_payments?payment[type]=payment_intent&payment[payment_intent]="+invoice.Text("payment_intent"), "").Has(
		"data.0.invoice", invoice.Text("id"), "data.0.status", "paid", "data.1", "")
	g.Do("GET /v1/invoice_payments/"+found.JSON().Text("data.0.id")+"?expand[]=payment.payment_intent", "").Has("payment.payment_intent.amount", "2000")
	g.Do("GET /v1/invoice_payments?status=open", "").Has("data.0.amount_requested", "2000", "data.0.amount_paid", "", "data.1", "")
	g.Do("GET /v1/invoice_payments/inpay_1", "").Is(history.Read, 404)
}

func TestSubscriptionItems(t *testing.T) {
	const items = "/v1/subscription_items"
	g := faketest.New(t, "stripe-v1")
	made := g.Do(subscribe, twoSeats)
	of := "subscription=" + made.Effect.ID
	added := g.Do("POST "+items, of+"&price=price_2&metadata[a]=1").Has("object", "subscription_item", "price.id", "price_2")
	faketest.Equal(t, "adding", kindsOf(added.Effects)+" "+added.Effect.ID, "subscription_item "+added.JSON().Text("id"))
	g.Do("POST "+items, of+"&price=price_2").Is(history.Invalid, 400)

	item, more := items+"/"+added.Effect.ID, "quantity=3&proration_behavior=always_invoice"
	faketest.Equal(t, "more", kindsOf(g.Do("POST "+item, more).Has("quantity", "3", "metadata.a", "1").Effects), "subscription_item_update payment")
	g.Do("POST "+item, more).Is(history.Unchanged, 200)
	g.Do("GET "+items+"?"+of, "").Has("data.1.quantity", "3")
	faketest.Equal(t, "what it undoes", g.Do("DELETE "+item, "").Has("deleted", "true").Effect.Parent, added.Effect.ID)
	g.Do("GET "+item, "").Is(history.Read, 404)
	g.Do("DELETE "+items+"/"+made.JSON().Text("items.data.0.id"), "").Is(history.Invalid, 400)
}

func TestAMeterEventsIdentifierLastsADay(t *testing.T) {
	const meter, usage = "POST /v1/billing/meter_events", "event_name=calls&payload[value]=1"
	g := faketest.New(t, "stripe-v1")
	faketest.Equal(t, "effects", kindsOf(g.Do(meter, usage+"&identifier=i").Has("identifier", "i", "payload.value", "1").Effects), "meter_event")
	g.Do(meter, usage+"&identifier=i").Is(history.Invalid, 400).Says("already exists")
	g.Do(meter, usage).Is(history.Committed, 200)
	g.Advance(24 * time.Hour)
	g.Do(meter, usage+"&identifier=i").Is(history.Committed, 200)
}

func TestACustomersBalance(t *testing.T) {
	const entries = "/v1/customers/cus_1/balance_transactions"
	g := faketest.New(t, "stripe-v1")
	credit := g.Do("POST "+entries, "amount=-500&currency=usd").Effect
	faketest.Equal(t, "the amount", credit.Amount, 500)
	g.Do("POST "+entries, "amount=200&currency=usd").Has("ending_balance", "-300")
	g.Do("GET /v1/customers/cus_1", "").Has("balance", "-300")
	g.Do("POST "+entries+"/"+credit.ID, "description=sorry").Is(history.Committed, 200)
	g.Do("POST "+entries+"/"+credit.ID, "amount=1").Is(history.Invalid, 400)
	g.Do("GET "+entries, "").Has("data.1.description", "sorry")
	g.Do("GET /v1/customers/cus_2/balance_transactions", "").Has("data", "[]")
	g.Do("GET /v1/customers/cus_2/balance_transactions/"+credit.ID, "").Is(history.Read, 404)
}

func TestCreditNotes(t *testing.T) {
	const notes = "POST /v1/credit_notes"
	g := faketest.New(t, "stripe-v1")
	invoice := g.Do(subscribe, twoSeats+"&collection_method=send_invoice&expand[]=latest_invoice").JSON().Child("latest_invoice")
	id, on := invoice.Text("id"), "invoice="+invoice.Text("id")
	seat := g.Do(notes, on+"&lines[0][type]=invoice_line_item&lines[0][quantity]=1&lines[0][invoice_line_item]="+invoice.Text("lines.data.0.id")).Effect.ID
	g.Do("GET /v1/credit_notes/"+seat+"/lines", "").Has("data.0.amount", "1000")
	g.Do("GET /v1/invoices/"+id, "").Has("amount_due", "1000")
	g.Do(notes+"/"+seat+"/void", "").Has("status", "void")
	g.Do(notes, on+"&amount=500").Has("type", "pre_payment")
	faketest.Equal(t, "the payment", g.Do("POST /v1/invoices/"+id+"/pay", "").Effect.Amount, 1500)

	g.Do(notes, on+"&amount=1000").Is(history.Invalid, 400).Says("refund_amount")
	const back = "&amount=1000&refund_amount=700&credit_amount=300"
	note := g.Do(notes, on+back).Has("type", "post_payment", "refunds.0.amount_refunded", "700")
	faketest.Equal(t, "effects", kindsOf(note.Effects), "credit_note refund")
	g.Do(notes, on+back).Is(history.Invalid, 400).Says("500 of the invoice")
	g.Do(notes+"/"+note.Effect.ID+"/void", "").Is(history.Invalid, 400)
	g.Do("GET /v1/customers/cus_1", "").Has("balance", "-300")
	g.Do("GET /v1/credit_notes?"+on, "").Has("data.0.id", note.Effect.ID, "data.3", "")
}

func TestPayouts(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do(pay, "amount=900&currency=eur&confirm=true")
	payout := g.Do("POST /v1/payouts", "amount=400&currency=EUR").Has("status", "pending").Effect
	faketest.Equal(t, "the amount", payout.Amount, 400)
	g.Do("GET /v1/balance", "").Has("available.0.amount", "500")
	faketest.Equal(t, "effects", kindsOf(g.Do("POST /v1/payouts/"+payout.ID+"/cancel", "").Effects), "payout_cancellation")
	g.Do("POST /v1/payouts/"+payout.ID+"/cancel", "").Is(history.Invalid, 400)
	g.Do("GET /v1/balance", "").Has("available.0.amount", "900")
	g.Do("GET /v1/payouts?status=canceled", "").Has("data.0.id", payout.ID)
}

func TestCoupons(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	g.Do("GET /v1/coupons/TEN", "").Is(history.Read, 404)
	g.Do("POST /v1/coupons", "id=TEN").Is(history.Invalid, 400).Says("percent_off")
	faketest.Equal(t, "effects", kindsOf(g.Do("POST /v1/coupons", "id=TEN&percent_off=10.5").Says(`"percent_off":10.5`).Effects), "(coupon)")
	g.Do("POST /v1/coupons", "id=TEN&percent_off=10.5").Is(history.Invalid, 400).Has("error.code", "resource_already_exists")
	g.Do("POST /v1/coupons/TEN", "percent_off=20").Is(history.Invalid, 400)
	g.Do("POST /v1/coupons/TEN", "name=Ten").Has("name", "Ten")
	g.Do("DELETE /v1/coupons/TEN", "").Has("deleted", "true")
}

func TestAPlanIsARecurringPrice(t *testing.T) {
	const gold = "id=gold&amount=700&currency=usd&interval=year&product[name]=Gold"
	g := faketest.New(t, "stripe-v1")
	g.Do("POST /v1/plans", gold).Has("object", "plan", "amount", "700", "interval", "year")
	g.Do("POST /v1/plans", gold).Is(history.Invalid, 400).Has("error.code", "resource_already_exists")
	g.Do("POST /v1/plans/gold", "nickname=G").Has("nickname", "G")
	g.Do("GET /v1/prices/gold", "").Has("unit_amount", "700", "nickname", "G")
	g.Do(subscribe, "customer=cus_1&items[0][plan]=gold").Has("plan.amount", "700")
	g.Do("GET /v1/plans?expand[]=data.product", "").Has("data.0.product.name", "Gold")
	g.Do("GET /v1/plans/price_1", "").Has("interval", "month")
	g.Do("DELETE /v1/plans/gold", "").Has("deleted", "true")
	g.Do("GET /v1/plans/gold", "").Is(history.Read, 404)
}

func TestCardsAndSources(t *testing.T) {
	g := faketest.New(t, "stripe-v1")
	made := g.Do("POST /v1/customers", "source=tok_chargeCustomerFail").JSON()
	customer, failing := made.Text("id"), made.Text("default_source")
	sources, charge := "/v1/customers/"+customer+"/sources", "amount=5&currency=usd&customer="+customer
	g.Do("POST /v1/charges", charge).Is(history.Declined, 402)

	card := g.Do("POST "+sources, "source=tok_1Abc").Has("object", "card", "customer", customer).Effect.ID
	g.Do("POST "+sources, "source=tok_1Abc").Is(history.Invalid, 400).Has("error.code", "token_already_used")
	faketest.Equal(t, "events", g.Do("POST "+sources+"/"+card, "exp_year=2041").Says(`"exp_year":2041`).EventTypes(), "customer.source.updated")
	g.Do("DELETE "+sources+"/"+failing, "").Has("deleted", "true")
	g.Do("GET /v1/customers/"+customer+"?expand[]=default_source&expand[]=sources", "").Has("default_source.id", card, "sources.total_count", "1")
	g.Do("POST /v1/charges", charge).Is(history.Committed, 200)
	g.Do(subscribe, "items[0][price]=price_1&customer="+customer).Has("status", "active")

	source := g.Do("POST /v1/sources", "type=card&token=tok_visa").Has("status", "chargeable").Effect.ID
	g.Do("POST "+sources, "source="+source).Is(history.Committed, 200)
	g.Do("POST "+sources, "source="+source).Is(history.Unchanged, 200)
	g.Do("GET "+sources+"?object=card", "").Has("data.0.id", card, "data.1", "")
	g.Do("DELETE "+sources+"/"+source, "").Has("status", "consumed")
	g.Do("GET "+sources+"/"+source, "").Is(history.Read, 404)
}

func TestAPreviewChangesNothing(t *testing.T) {
	const preview = "POST /v1/invoices/create_preview"
	g := faketest.New(t, "stripe-v1")
	made := g.Do(subscribe, twoSeats).JSON()
	g.Do("POST /v1/invoiceitems", "customer=cus_1&amount=70")
	more := "subscription=" + made.Text("id") + "&subscription_details[items][0][quantity]=5&subscription_details[items][0][id]=" + made.Text("items.data.0.id")
	shown := g.Do(preview, more).Is(history.Read, 200).Has("total", "5070", "customer", "cus_1")
	faketest.Equal(t, "the id", strings.HasPrefix(shown.JSON().Text("id"), "upcoming_in_"), true)
	g.Do("GET /v1/subscriptions/"+made.Text("id"), "").Has("quantity", "2")
	g.Do("GET /v1/invoiceitems?pending=true", "").Has("data.0.amount", "70")
	g.Do("GET /v1/invoices", "").Has("data.1", "")
	g.Do(preview, "subscription_details[items][0][price]=price_9&invoice_items[0][amount]=5").Has("total", "1005")
	g.Do(preview, "customer=cus_2").Is(history.Read, 404).Has("error.code", "invoice_upcoming_none")
}
