package clients

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/stripe/stripe-go/v85"

	"github.com/retrydrill/retrydrill/fakes"
	"github.com/retrydrill/retrydrill/fakes/clients/internal/serve"
)

func stripeClient(url string) *stripe.Client {
	return stripe.NewClient("sk_test_dummy", stripe.WithBackends(stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL: &url, MaxNetworkRetries: new(int64(0)), LeveledLogger: &stripe.LeveledLogger{Level: stripe.LevelNull},
	})))
}

func payment(key string, amount int64) *stripe.PaymentIntentCreateParams {
	return &stripe.PaymentIntentCreateParams{
		Params: stripe.Params{IdempotencyKey: &key},
		Amount: &amount, Currency: new("usd"), Confirm: new(true), Metadata: map[string]string{"op": key},
	}
}

func collect[T any](g *WithT, all stripe.Seq2[T, error]) []T {
	var items []T
	for item, err := range all {
		g.Expect(err).NotTo(HaveOccurred())
		items = append(items, item)
	}
	return items
}

func TestStripeGoPaysOnceWithinRetention(t *testing.T) {
	g := NewWithT(t)
	fake, url := serve.Fake(t, "stripe-v1")
	intents := stripeClient(url).V1PaymentIntents

	first, err := intents.Create(t.Context(), payment("k", 500))
	g.Expect(first, err).To(HaveField("Status", stripe.PaymentIntentStatusSucceeded))
	again, err := intents.Create(t.Context(), payment("k", 500))
	g.Expect(again, err).To(HaveField("ID", first.ID))
	g.Expect(again.LastResponse.Header.Get("Idempotent-Replayed")).To(Equal("true"))
	_, err = intents.Create(t.Context(), payment("k", 600))
	g.Expect(err).To(HaveField("Type", stripe.ErrorTypeIdempotency))
	g.Expect(fake.Effects()).To(HaveLen(1))

	fake.Advance(25 * time.Hour)
	g.Expect(intents.Create(t.Context(), payment("k", 500))).NotTo(HaveField("ID", first.ID))
}

func TestStripeGoPaymentFlowAndWebhooks(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "stripe-v1")
	sc := stripeClient(url)

	customer, err := sc.V1Customers.Create(ctx, &stripe.CustomerCreateParams{Email: new("a@example.com")})
	g.Expect(err).NotTo(HaveOccurred())
	intent, err := sc.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
		Amount: new(int64(900)), Currency: new("eur"), Customer: &customer.ID, CaptureMethod: new("manual"),
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(sc.V1PaymentIntents.Confirm(ctx, intent.ID, &stripe.PaymentIntentConfirmParams{PaymentMethod: new("pm_card_visa")})).
		To(HaveField("AmountCapturable", int64(900)))
	intent, err = sc.V1PaymentIntents.Capture(ctx, intent.ID, &stripe.PaymentIntentCaptureParams{AmountToCapture: new(int64(800))})
	g.Expect(intent, err).To(HaveField("AmountReceived", int64(800)))
	g.Expect(sc.V1Refunds.Create(ctx, &stripe.RefundCreateParams{PaymentIntent: &intent.ID, Amount: new(int64(300))})).
		To(HaveField("Status", stripe.RefundStatusSucceeded))
	g.Expect(sc.V1Charges.Retrieve(ctx, intent.LatestCharge.ID, &stripe.ChargeRetrieveParams{Expand: []*string{new("refunds"), new("customer")}})).
		To(And(HaveField("AmountRefunded", int64(300)), HaveField("Refunds.Data", HaveLen(1)), HaveField("Customer.Email", "a@example.com")))

	var types []stripe.EventType
	for _, webhook := range fake.Webhooks() {
		event, err := stripe.ConstructEvent(webhook.Body, webhook.Header.Get("Stripe-Signature"), fakes.WebhookSecret)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sc.V1Events.Retrieve(ctx, event.ID, nil)).To(HaveField("Request.IdempotencyKey", Not(BeEmpty())))
		types = append(types, event.Type)
	}
	g.Expect(types).To(Equal([]stripe.EventType{
		"customer.created", "payment_intent.created", "charge.succeeded", "payment_intent.amount_capturable_updated",
		"charge.captured", "payment_intent.succeeded", "refund.created", "charge.refunded",
	}))
}

func TestStripeGoPages(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	_, url := serve.Fake(t, "stripe-v1")
	intents := stripeClient(url).V1PaymentIntents
	for i := range int64(25) {
		g.Expect(intents.Create(ctx, payment(fmt.Sprint("op-", i), 100+i))).NotTo(BeNil())
	}
	recent := &stripe.PaymentIntentListParams{CreatedRange: &stripe.RangeQueryParams{GreaterThanOrEqual: 1}}
	g.Expect(collect(g, intents.List(ctx, recent).All(ctx))).To(HaveLen(25))
	for query, want := range map[string]int{"amount>=103": 22, "metadata['op']:'op-7'": 1} {
		found := intents.Search(ctx, &stripe.PaymentIntentSearchParams{SearchParams: stripe.SearchParams{Query: query}})
		g.Expect(collect(g, found.All(ctx))).To(HaveLen(want))
	}
}

func TestStripeGoReadsEachFault(t *testing.T) {
	g := NewWithT(t)
	intents := stripeClient(serve.Faulty(t, "stripe-v1", serve.Throttle, serve.Outage, serve.Decline, serve.Fail)).V1PaymentIntents
	for _, want := range []string{"429 invalid_request_error rate_limit", "503 api_error ", "402 card_error card_declined", "500 api_error "} {
		_, err := intents.Create(t.Context(), payment(want, 500))
		e, ok := errors.AsType[*stripe.Error](err)
		g.Expect(ok).To(BeTrue(), "%v", err)
		g.Expect(fmt.Sprintf("%d %s %s", e.HTTPStatusCode, e.Type, e.Code)).To(Equal(want))
	}
}

func account(key, name string) *stripe.V2CoreAccountCreateParams {
	return &stripe.V2CoreAccountCreateParams{Params: stripe.Params{IdempotencyKey: &key}, DisplayName: &name, Metadata: map[string]string{"op": key}}
}

func TestStripeGoV2(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	fake, url := serve.Fake(t, "stripe-v2")
	sc := stripeClient(url)
	for i := range 25 {
		g.Expect(sc.V2CoreAccounts.Create(ctx, account(fmt.Sprint(i), "Ann"))).To(HaveField("DisplayName", "Ann"))
	}
	first := fake.Effects()[0].ID
	g.Expect(sc.V2CoreAccounts.Create(ctx, account("0", "Ann"))).To(HaveField("ID", first))
	_, err := sc.V2CoreAccounts.Create(ctx, account("0", "Bob"))
	g.Expect(err).To(MatchError(ContainSubstring("idempotency_error")))
	g.Expect(collect(g, sc.V2CoreAccounts.List(ctx, nil).All(ctx))).To(HaveLen(25))
	g.Expect(sc.V2BillingMeterEvents.Create(ctx, &stripe.V2BillingMeterEventCreateParams{EventName: new("calls"), Payload: map[string]string{"value": "1"}})).
		To(HaveField("EventName", "calls"))

	webhook := fake.Webhooks()[0]
	g.Expect(sc.ParseEventNotification(webhook.Body, webhook.Header.Get("Stripe-Signature"), fakes.WebhookSecret)).
		To(HaveField("RelatedObject.ID", first))
}

func TestStripeGoV2RunsAFailureAgain(t *testing.T) {
	g := NewWithT(t)
	accounts := stripeClient(serve.Faulty(t, "stripe-v2", serve.Throttle, serve.Decline, serve.Fail)).V2CoreAccounts
	_, err := accounts.Create(t.Context(), account("k", "Ann"))
	g.Expect(err).To(BeAssignableToTypeOf(&stripe.RateLimitError{}))
	for _, code := range []string{"account_create_activation_required", "internal_error"} {
		_, err = accounts.Create(t.Context(), account("k", "Ann"))
		g.Expect(err).To(MatchError(ContainSubstring(code)))
	}
	g.Expect(accounts.Create(t.Context(), account("k", "Ann"))).To(HaveField("DisplayName", "Ann"))
	g.Expect(collect(g, accounts.List(t.Context(), nil).All(t.Context()))).To(HaveLen(1))
}
