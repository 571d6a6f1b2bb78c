// Package payment takes card payments through Stripe, which honours idempotency keys for a day
// and has a list that never lags.
package payment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
)

const (
	// keyField is the metadata field by which a payment is found again.
	keyField = "operation_key"
	// clockSkew is how far our clocks may be from each other's and from Stripe's.
	clockSkew = time.Hour
)

// Params say what to charge, in the currency's smallest unit.
type Params struct {
	Amount      int64  `json:"amount"`
	Currency    string `json:"currency"`
	Method      string `json:"method"`
	Customer    string `json:"customer,omitempty"`
	Description string `json:"description,omitempty"`
}

// Action implements ledger.Params.
func (Params) Action() string { return "pay" }

// Validate implements ledger.Params.
func (p Params) Validate() error {
	if p.Amount <= 0 || p.Currency == "" || p.Method == "" {
		return errors.New("a payment needs a positive amount, a currency and a method")
	}
	return nil
}

// Stripe is the ledger.Destination for payments.
type Stripe struct{ client *stripe.Client }

// NewStripe returns a destination whose every request ends within the timeout.
func NewStripe(baseURL, apiKey string, timeout time.Duration) *Stripe {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:               &baseURL,
		HTTPClient:        &http.Client{Timeout: timeout, Transport: sendOnce{http.DefaultTransport}},
		MaxNetworkRetries: stripe.Int64(0),
		LeveledLogger:     &stripe.LeveledLogger{Level: stripe.LevelNull},
	})
	return &Stripe{stripe.NewClient(apiKey, stripe.WithBackends(backends))}
}

// Contract implements ledger.Destination.
func (*Stripe) Contract() ledger.Contract {
	return ledger.Contract{Action: Params{}.Action(), Name: "stripe", Version: 1, KeyLife: 24*time.Hour - clockSkew}
}

// Send implements ledger.Destination.
func (s *Stripe) Send(ctx context.Context, op *ledger.Operation) ledger.Result {
	var p Params
	if err := json.Unmarshal(op.Params, &p); err != nil {
		return ledger.Result{Outcome: ledger.Refused, Detail: err.Error()}
	}
	intent, err := s.client.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
		Params:        stripe.Params{IdempotencyKey: &op.Key},
		Metadata:      map[string]string{keyField: op.Key},
		Amount:        &p.Amount,
		Currency:      &p.Currency,
		PaymentMethod: &p.Method,
		Customer:      optional(p.Customer),
		Description:   optional(p.Description),
		Confirm:       stripe.Bool(true),
		OffSession:    stripe.Bool(true),
	})
	if err != nil {
		return readError(err)
	}
	return readIntent(intent)
}

// Find implements ledger.Destination. It reads the list to its last page. Search would be one
// request, but it can lag by an hour, so its silence proves nothing.
func (s *Stripe) Find(ctx context.Context, op *ledger.Operation) ledger.Result {
	var p Params
	if err := json.Unmarshal(op.Params, &p); err != nil {
		return ledger.Result{Outcome: ledger.Unclear, Detail: err.Error()}
	}
	list := s.client.V1PaymentIntents.List(ctx, &stripe.PaymentIntentListParams{
		ListParams:   stripe.ListParams{Limit: stripe.Int64(100)},
		Customer:     optional(p.Customer),
		CreatedRange: &stripe.RangeQueryParams{GreaterThanOrEqual: op.Created.Add(-clockSkew).Unix()},
	})
	for intent, err := range list.All(ctx) {
		if err != nil {
			result := readError(err)
			result.Outcome = ledger.Unclear
			return result
		}
		if intent.Metadata[keyField] == op.Key {
			return readIntent(intent)
		}
	}
	return ledger.Result{Outcome: ledger.Absent, Detail: "Stripe lists no payment with this key"}
}

func readIntent(intent *stripe.PaymentIntent) ledger.Result {
	detail := fmt.Sprintf("%s has status %s", intent.ID, intent.Status)
	switch intent.Status {
	case stripe.PaymentIntentStatusSucceeded:
		return ledger.Result{Outcome: ledger.Done, Receipt: intent.ID, Detail: detail}
	case stripe.PaymentIntentStatusRequiresPaymentMethod, stripe.PaymentIntentStatusCanceled:
		return ledger.Result{Outcome: ledger.Declined, Detail: detail}
	default:
		return ledger.Result{Outcome: ledger.Unclear, Detail: detail}
	}
}

func readError(err error) ledger.Result {
	answer, ok := errors.AsType[*stripe.Error](err)
	if !ok {
		return ledger.Result{Outcome: ledger.Unclear, Detail: fmt.Sprintf("no answer from Stripe: %.300s", err)}
	}
	result := ledger.Result{
		Detail:     fmt.Sprintf("HTTP %d %s: %s", answer.HTTPStatusCode, answer.Type, answer.Msg),
		RetryAfter: ledger.RetryAfter(answer.LastResponse.Header),
	}
	switch status := answer.HTTPStatusCode; {
	case answer.Type == stripe.ErrorTypeCard:
		// Stripe stores a decline under the key, so a request still in flight gets the same.
		result.Outcome = ledger.Declined
	case status == http.StatusTooManyRequests:
		result.Outcome = ledger.Deferred
	case status >= 500, status == http.StatusConflict, answer.Type == stripe.ErrorTypeIdempotency:
		// A 500 can follow a commit, and is then replayed for as long as the key lives.
		// The other two say that some request has this key, but not what became of it.
		result.Outcome = ledger.Unclear
	default:
		result.Outcome = ledger.Refused
	}
	return result
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// sendOnce stops a retry that nobody asked for. When a reused connection dies, net/http resends
// a POST that has an Idempotency-Key, at once and unrecorded, provided that it can rewind the body.
type sendOnce struct{ next http.RoundTripper }

func (t sendOnce) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.GetBody = nil
	return t.next.RoundTrip(r)
}
