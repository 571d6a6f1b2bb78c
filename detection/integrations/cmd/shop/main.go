// Command shop is an HTTP service that takes a payment and, when Stripe's webhook tells of it, has the order shipped.
package main

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

var (
	pay  = ledger.Flow{Steps: []ledger.Step{provider.Payment}, Tries: 3}
	ship = ledger.Flow{Steps: []ledger.Step{provider.Ticket}, Tries: 1} // Stripe does the retrying
)

type event struct {
	ID, Type string
	Data     struct{ Object provider.StripeObject }
}

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /webhooks", func(w http.ResponseWriter, r *http.Request) {
		var e event
		body, err := io.ReadAll(r.Body)
		switch {
		case err != nil || !signed(r.Header.Get("Stripe-Signature"), body) || json.Unmarshal(body, &e) != nil:
			w.WriteHeader(http.StatusBadRequest)
		case e.Type == "payment_intent.succeeded" && !handle(e):
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	ledger.Serve(mux, pay.Deliver, ledger.Entry.Status)
}

func signed(header string, body []byte) bool {
	at, signature, _ := strings.Cut(strings.TrimPrefix(header, "t="), ",v1=")
	mac := hmac.New(sha256.New, []byte(os.Getenv("DRILL_WEBHOOK_SECRET")))
	fmt.Fprintf(mac, "%s.%s", at, body)
	return hmac.Equal([]byte(signature), fmt.Appendf(nil, "%x", mac.Sum(nil)))
}

// handle reports whether the event need not come again.
func handle(e event) bool {
	if defect.Is("seen-before-handled") && os.Mkdir(filepath.Join(os.Getenv("DRILL_STATE_DIR"), ledger.Digest(e.ID)), 0o700) != nil {
		return true
	}
	order, ours := orderOf(e.Data.Object)
	if !ours {
		return true
	}
	shipment := order
	switch {
	case defect.Is("shipment-per-webhook"):
		shipment.ID = rand.Text()
	case defect.Is("shipment-per-event-id"):
		shipment.ID = e.ID
	}
	return ship.Deliver(ledger.EntryOf("shipments", shipment), order).State == ledger.Confirmed
}

// orderOf goes by the reference that was sent with the payment, since the event may come before the payment's id is stored.
func orderOf(payment provider.StripeObject) (provider.Order, bool) {
	for _, entry := range ledger.Entries("orders") {
		stored := entry.Status()
		match := stored.Order.Reference() == payment.Metadata.Order
		if defect.Is("order-found-by-receipt") {
			match = stored.Receipt == payment.ID
		}
		if match {
			return stored.Order, true
		}
	}
	return provider.Order{}, false
}
