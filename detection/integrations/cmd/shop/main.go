// Command shop is an HTTP service that takes a payment and, when Stripe's webhook tells of it, has the order shipped.
// With the argument ships-at-once, the delivery ships too, without waiting for that webhook.
package main

import (
	"context"
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

var (
	pay  = ledger.Flow{Steps: []ledger.Step{provider.Payment}, Tries: 3}
	ship = ledger.Flow{Steps: []ledger.Step{provider.Ticket}, Tries: 1} // Stripe does the retrying
)

func main() {
	mux := http.NewServeMux()
	mux.Handle("POST /webhooks", provider.OnPayment(handle))
	deliver, status := pay.Deliver, ledger.Entry.Status
	if len(os.Args) > 1 {
		deliver, status = payAndShip, statusWithShipment
	}
	ledger.Serve(mux, deliver, status)
}

func payAndShip(e ledger.Entry, o provider.Order) ledger.Claim {
	claim := pay.Deliver(e, o)
	if claim.State == ledger.Confirmed && !shipAs(o, o, "delivery") {
		claim.State = ledger.Unknown
	}
	return claim
}

func statusWithShipment(e ledger.Entry) ledger.Claim {
	claim := e.Status()
	if claim.State == ledger.Confirmed && ledger.EntryOf("shipments", claim.Order).Status().State != ledger.Confirmed {
		claim.State = ledger.Unknown
	}
	return claim
}

// shipAs has an order shipped under the record of a shipment, and reports whether that is done.
func shipAs(shipment, order provider.Order, sender string) bool {
	if defect.Is("ships-unless-found") {
		if ticket, err := provider.Ticket(order, "").Find(); err != nil || ticket != "" {
			return err == nil
		}
		if sender == "webhook" {
			shipment.ID += "-by-webhook"
		}
	}
	return ship.Deliver(ledger.EntryOf("shipments", shipment), order).State == ledger.Confirmed
}

// handle reports whether the event need not come again.
func handle(_ context.Context, e provider.StripeEvent) bool {
	if defect.Is("seen-before-handled") && os.Mkdir(filepath.Join(os.Getenv("DRILL_STATE_DIR"), ledger.Digest(e.ID)), 0o700) != nil {
		return true
	}
	if defect.Is("handler-always-fails") {
		return false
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
	return shipAs(shipment, order, "webhook")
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
