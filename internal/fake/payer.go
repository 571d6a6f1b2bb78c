package fake

import (
	"github.com/retrydrill/retrydrill/internal/history"
)

// Payment is what the payer did on the provider's own page.
type Payment struct {
	// Call has the parameters that the target had given to what was paid.
	Call    history.Call
	Effects []history.Effect
	Events  []Event
}

// Offer returns the id of the last thing in a text that the payer could pay now. It is empty if there is none.
func (d *Destination) Offer(text string) string {
	payer := d.contract.dialect.Payer
	if payer == nil {
		return ""
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return payer.Offer(&d.store, text)
}

// Invitations returns the parts of a text that ask a customer to pay now, and that Options.Payer would have paid.
// There are none if that is set already, or if the contract states `payer`.
func (d *Destination) Invitations(text string) []string {
	payer := d.contract.dialect.Payer
	if payer == nil || d.payer || d.contract.terms.Payer != nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return payer.Invitations(&d.store, text)
}

// Pay pays what Offer has named, and reports whether that was still to be paid.
func (d *Destination) Pay(id string) (Payment, bool) {
	payer := d.contract.dialect.Payer
	if payer == nil {
		return Payment{}, false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if id == "" || payer.Offer(&d.store, id) != id {
		return Payment{}, false
	}
	done, params := payer.Pay(&d.store, id)
	paid := Payment{Call: history.Call{Class: history.Paying, Route: "the payment page", URL: id}}
	paid.Call.Params, _ = params.Flatten() // they were flattened once before, in their request
	for i, part := range done.Parts() {
		paid.Effects, paid.Events = append(paid.Effects, part.Effect), append(paid.Events, d.eventsOf(part, i)...)
	}
	paid.Call.Kind = paid.Effects[0].Kind
	return paid, true
}
