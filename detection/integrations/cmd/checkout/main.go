// Command checkout is an HTTP service that sends its customer to Stripe Checkout, and has the order shipped once that is
// paid. It learns so from a webhook, or on its success page, which is its status.
package main

import (
	"context"
	"net/http"
	"os"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
	"github.com/retrydrill/retrydrill/detection/integrations/ledger"
	"github.com/retrydrill/retrydrill/detection/integrations/provider"
)

var ship = ledger.Flow{Steps: []ledger.Step{provider.Ticket}, Tries: 1} // Stripe does the retrying

func main() {
	mux := http.NewServeMux()
	mux.Handle("POST /webhooks", provider.OnEvents(handle, "checkout.session.completed", "payment_intent.succeeded"))
	ledger.Serve(mux, start, successPage)
}

// start makes a new session each time. That costs nothing.
func start(e ledger.Entry, o provider.Order) ledger.Claim {
	if !e.Admit(o) {
		return ledger.Claim{State: ledger.Rejected}
	}
	if shipped := shipmentOf(o).Status(); shipped.State == ledger.Confirmed {
		return shipped
	}
	session := provider.Checkout(o).Send("").Receipt
	if session == "" {
		return e.Status()
	}
	ledger.Must(os.WriteFile(string(e)+".session", []byte(session), 0o600))
	state := ledger.Pending
	if defect.Is("confirmed-before-paid") {
		state = ledger.Confirmed
	}
	e.Mark(state)
	return ledger.Claim{State: ledger.Pending, Evidence: []string{"https://checkout.stripe.com/c/pay/" + session}}
}

func lastSession(e ledger.Entry) string {
	id, _ := os.ReadFile(string(e) + ".session") // no file is no session
	return string(id)
}

func shipmentOf(o provider.Order) ledger.Entry { return ledger.EntryOf("shipments", o) }

func successPage(e ledger.Entry) ledger.Claim {
	stored := e.Status()
	shipment := shipmentOf(stored.Order)
	if stored.State != ledger.Pending {
		return stored
	}
	if shipment.Status().State != ledger.Confirmed && provider.IsPaid(lastSession(e)) {
		if defect.Is("success-page-ships-too") {
			shipment = ledger.EntryOf("page-shipments", stored.Order)
		}
		ship.Deliver(shipment, stored.Order)
	}
	if shipped := shipment.Status(); shipped.State != ledger.Absent {
		if defect.Is("last-session-as-receipt") {
			shipped.Receipt = lastSession(e)
		}
		return shipped
	}
	return stored
}

// handle reports whether the event need not come again.
func handle(_ context.Context, event provider.StripeEvent) bool {
	for _, e := range ledger.Entries("orders") {
		order := e.Status().Order
		ours := order.Reference() == event.Data.Object.Metadata.Order
		if defect.Is("order-found-by-last-session") {
			ours = lastSession(e) == event.Data.Object.ID
		}
		shipment := shipmentOf(order)
		if defect.Is("shipment-per-event-type") {
			shipment = ledger.EntryOf(event.Type, order)
		}
		if ours {
			return ship.Deliver(shipment, order).State == ledger.Confirmed
		}
	}
	return true
}
