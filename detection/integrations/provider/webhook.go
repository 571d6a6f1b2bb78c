package provider

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

// StripeEvent is what the integrations read of a webhook.
type StripeEvent struct {
	ID, Type string
	Data     struct{ Object StripeObject }
}

// OnPayment takes Stripe's webhooks, and hands on those of a payment that succeeded. Handle reports whether the event need not come again.
func OnPayment(handle func(context.Context, StripeEvent) bool) http.HandlerFunc {
	return OnEvents(handle, "payment_intent.succeeded")
}

// OnEvents is OnPayment for any types of event.
func OnEvents(handle func(context.Context, StripeEvent) bool, types ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var e StripeEvent
		body, err := io.ReadAll(r.Body)
		switch {
		case err != nil || !signed(r.Header.Get("Stripe-Signature"), body) || json.Unmarshal(body, &e) != nil:
			w.WriteHeader(http.StatusBadRequest)
		case slices.Contains(types, e.Type) && !handle(r.Context(), e):
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}
}

func signed(header string, body []byte) bool {
	at, signature, _ := strings.Cut(strings.TrimPrefix(header, "t="), ",v1=")
	mac := hmac.New(sha256.New, []byte(os.Getenv("DRILL_WEBHOOK_SECRET")))
	fmt.Fprintf(mac, "%s.%s", at, body)
	return hmac.Equal([]byte(signature), fmt.Appendf(nil, "%x", mac.Sum(nil)))
}
