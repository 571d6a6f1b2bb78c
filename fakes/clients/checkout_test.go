package clients

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/stripe/stripe-go/v85"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

// verifiedEvents returns each event's object by the event's type, once stripe-go has checked its signature and version.
func verifiedEvents(g *WithT, fake *fakes.Fake) map[stripe.EventType]json.RawMessage {
	objects := map[stripe.EventType]json.RawMessage{}
	for _, webhook := range fake.Webhooks() {
		event, err := stripe.ConstructEvent(webhook.Body, webhook.Header.Get("Stripe-Signature"), fakes.WebhookSecret)
		g.Expect(err).NotTo(HaveOccurred())
		objects[event.Type] = event.Data.Raw
	}
	return objects
}

// whole decodes an object, which must have every field of the SDK's type but for those that only expand or a deletion shows.
func whole[T any](g *WithT, raw []byte, includable ...string) (object T) {
	var sent map[string]json.RawMessage
	g.Expect(json.Unmarshal(raw, &sent)).To(Succeed())
	for _, name := range append(includable, "deleted", "-", "") {
		sent[name] = nil
	}
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		g.Expect(sent).To(HaveKey(name), "in %T", object)
	}
	g.Expect(json.Unmarshal(raw, &object)).To(Succeed())
	return object
}

func TestStripeGoBuysThroughCheckout(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "stripe-v1")
	sessions := stripeClient(url).V1CheckoutSessions
	opened, err := sessions.Create(ctx, &stripe.CheckoutSessionCreateParams{
		Mode: new("payment"), SuccessURL: new("https://shop.test/paid"), ClientReferenceID: new("order-1"), CustomerCreation: new("always"),
		AutomaticTax: &stripe.CheckoutSessionCreateAutomaticTaxParams{Enabled: new(true)}, AllowPromotionCodes: new(true),
		LineItems: []*stripe.CheckoutSessionCreateLineItemParams{{Price: new("price_configured"), Quantity: new(int64(1))}, {
			Quantity: new(int64(2)), PriceData: &stripe.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: new("usd"), UnitAmount: new(int64(250)), ProductData: &stripe.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: new("Tea")},
			},
		}},
	})
	g.Expect(opened, err).To(HaveField("AmountTotal", int64(1500)))
	g.Expect(fake.Pay(opened.URL)).To(Succeed())
	g.Expect(fake.Pay(opened.URL)).NotTo(Succeed())
	g.Expect(kinds(fake)).To(Equal([]string{"checkout", "payment"}))

	events := verifiedEvents(g, fake)
	completed := whole[stripe.CheckoutSession](g, events["checkout.session.completed"], "line_items")
	g.Expect(completed).To(And(HaveField("ClientReferenceID", "order-1"), HaveField("PaymentStatus", stripe.CheckoutSessionPaymentStatusPaid)))
	g.Expect(whole[stripe.PaymentIntent](g, events["payment_intent.succeeded"]).ID).To(Equal(completed.PaymentIntent.ID))
	g.Expect(whole[stripe.Charge](g, events["charge.succeeded"], "refunds").PaymentMethodDetails.Card.Last4).To(Equal("4242"))
	g.Expect(sessions.Retrieve(ctx, completed.ID, &stripe.CheckoutSessionRetrieveParams{
		Expand: stripe.StringSlice([]string{"line_items", "customer", "payment_intent.payment_method"}),
	})).To(And(HaveField("LineItems.Data", HaveLen(2)), HaveField("Customer.Email", "payer@example.com"), HaveField("PaymentIntent.PaymentMethod.Card.Last4", "4242")))
	items := sessions.ListLineItems(ctx, &stripe.CheckoutSessionListLineItemsParams{Session: &completed.ID, ListParams: stripe.ListParams{Limit: new(int64(1))}})
	g.Expect(collect(g, items.All(ctx))).To(HaveExactElements(HaveField("Price.ID", "price_configured"), HaveField("Description", "Tea")))
}

func TestStripeGoSubscribes(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "stripe-v1")
	sc := stripeClient(url)
	price, err := sc.V1Prices.Create(ctx, &stripe.PriceCreateParams{
		Currency: new("eur"), UnitAmount: new(int64(900)), Recurring: &stripe.PriceCreateRecurringParams{Interval: new("month"), IntervalCount: new(int64(3))},
		ProductData: &stripe.PriceCreateProductDataParams{Name: new("Pro")},
	})
	g.Expect(err).NotTo(HaveOccurred())
	opened, err := sc.V1CheckoutSessions.Create(ctx, &stripe.CheckoutSessionCreateParams{
		Mode: new("subscription"), LineItems: []*stripe.CheckoutSessionCreateLineItemParams{{Price: &price.ID, Quantity: new(int64(1))}},
		SubscriptionData: &stripe.CheckoutSessionCreateSubscriptionDataParams{Metadata: map[string]string{"user": "7"}},
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(fake.Pay(opened.URL)).To(Succeed())

	events := verifiedEvents(g, fake)
	g.Expect(whole[stripe.Product](g, events["product.created"]).Name).To(Equal("Pro"))
	g.Expect(whole[stripe.Price](g, events["price.created"], "currency_options", "tiers").Recurring.IntervalCount).To(BeEquivalentTo(3))
	created := whole[stripe.Subscription](g, events["customer.subscription.created"])
	invoice := whole[stripe.Invoice](g, events["invoice.paid"], "confirmation_secret", "payments")
	g.Expect(invoice.Parent.SubscriptionDetails).To(And(HaveField("Subscription.ID", created.ID), HaveField("Metadata", HaveKeyWithValue("user", "7"))))
	g.Expect(sc.V1Subscriptions.Retrieve(ctx, created.ID, &stripe.SubscriptionRetrieveParams{
		Expand: stripe.StringSlice([]string{"latest_invoice.payments", "default_payment_method", "items.data.price.product"}),
	})).To(And(HaveField("Status", stripe.SubscriptionStatusActive), HaveField("LatestInvoice.AmountPaid", int64(900)),
		HaveField("Items.Data", ConsistOf(HaveField("Price.Product.Name", "Pro")))))

	g.Expect(sc.V1BillingPortalSessions.Create(ctx, &stripe.BillingPortalSessionCreateParams{Customer: &created.Customer.ID})).To(HaveField("URL", Not(BeEmpty())))
	g.Expect(sc.V1Subscriptions.Cancel(ctx, created.ID, nil)).To(HaveField("Status", stripe.SubscriptionStatusCanceled))
	g.Expect(kinds(fake)).To(Equal([]string{"price", "checkout", "subscription", "payment", "portal", "subscription_cancellation"}))
}

func TestStripeGoReadsTheOtherResources(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	_, url := serve.Fake(t, "stripe-v1")
	sc := stripeClient(url)
	g.Expect(sc.V1SetupIntents.Create(ctx, &stripe.SetupIntentCreateParams{Customer: new("cus_1"), PaymentMethod: new("pm_card_visa"), Confirm: new(true)})).
		To(HaveField("Status", stripe.SetupIntentStatusSucceeded))
	g.Expect(collect(g, sc.V1PaymentMethods.List(ctx, &stripe.PaymentMethodListParams{Customer: new("cus_1")}).All(ctx))).To(HaveLen(1))
	invoice, err := sc.V1Invoices.Create(ctx, &stripe.InvoiceCreateParams{Customer: new("cus_1")})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(sc.V1InvoiceItems.Create(ctx, &stripe.InvoiceItemCreateParams{Customer: new("cus_1"), Invoice: &invoice.ID, Amount: new(int64(40))})).NotTo(BeNil())
	g.Expect(sc.V1Invoices.Pay(ctx, invoice.ID, nil)).To(HaveField("AmountPaid", int64(40)))
	g.Expect(sc.V1Accounts.GetByID(ctx, "acct_1", nil)).To(HaveField("ChargesEnabled", true))
	g.Expect(sc.V1Transfers.Create(ctx, &stripe.TransferCreateParams{Amount: new(int64(40)), Currency: new("usd"), Destination: new("acct_1")})).
		To(HaveField("Destination.ID", "acct_1"))
	g.Expect(sc.V1Balance.Retrieve(ctx, nil)).To(HaveField("Available", HaveLen(1)))
}

func TestPythonStripeBuysAndSubscribes(t *testing.T) {
	fake, url := serve.Fake(t, "stripe-v1")
	// The script stands in for the browser here: it posts a session's URL, and gets the webhooks so far.
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := fake.Pay(r.FormValue("url")); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		var webhooks [][2]string
		for _, webhook := range fake.Webhooks() {
			webhooks = append(webhooks, [2]string{string(webhook.Body), webhook.Header.Get("Stripe-Signature")})
		}
		if err := json.NewEncoder(w).Encode(webhooks); err != nil {
			t.Error(err)
		}
	}))
	defer page.Close()
	python(t, "stripe", "stripe_checkout.py", url, page.URL, fakes.WebhookSecret)
	NewWithT(t).Expect(kinds(fake)).To(Equal([]string{"checkout", "payment", "checkout", "payment", "subscription", "subscription_update"}))
}
