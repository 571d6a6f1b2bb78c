package stripe

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func (c *call) setStatus(invoice *store.Object, status, transition string) {
	invoice.Fields.Merge(fields.Map{"status": status, "status_transitions": fields.Map{transition: c.now()}})
}

// finalize opens a draft and gives it its intent. One that asks for nothing is paid at once.
func (c *call) finalize(invoice *store.Object) {
	f := invoice.Fields
	if f.Text("status") != "draft" {
		return
	}
	page := "https://invoice.stripe.com/i/" + invoice.ID
	f.Merge(fields.Map{"number": cmp.Or(f.Text("number"), c.nextNumber()), "hosted_invoice_url": page, "invoice_pdf": page + "/pdf", "effective_at": c.now()})
	c.setStatus(invoice, "open", "finalized_at")
	if f.Number("amount_due") > 0 && !f.Has("payment_intent") {
		intent := c.newIntent("", fields.Map{"amount": f["amount_due"], "currency": f["currency"], "customer": f["customer"]})
		intent.Fields["invoice"], f["payment_intent"] = invoice.ID, intent.ID
		if subscription := c.get(subscriptionObject, f.Text("subscription")); subscription != nil {
			intent.Fields["setup_future_usage"] = "off_session"
			intent.Hidden.Merge(fields.Map{hiddenSent: subscription.Hidden.Child(hiddenSent)})
		}
		c.emit("payment_intent.created", intent)
	}
	c.emit("invoice.finalized", invoice)
	if f.Number("amount_due") == 0 {
		c.markPaid(invoice)
	}
}

// openIntentOf returns the intent by which an invoice is still to be paid, or nil.
func (c *call) openIntentOf(invoice *store.Object) *store.Object {
	intent := c.get(intentObject, invoice.Fields.Text("payment_intent"))
	if intent == nil || !slices.Contains(unconfirmed, intent.Fields.Text("status")) {
		return nil
	}
	return intent
}

// subscriptionBilledBy returns the id of an invoice's subscription, if it has one, as aliases for the effect that pays it.
func subscriptionBilledBy(invoice *store.Object) []string {
	if id := invoice.Fields.Text("subscription"); id != "" {
		return []string{id}
	}
	return nil
}

// cardFor names the payment method that an invoice or a subscription is paid with: its own, or else its customer's.
func (c *call) cardFor(f fields.Map) fields.Map {
	method, source := cmp.Or(f.Text("payment_method"), f.Text("default_payment_method")), cmp.Or(f.Text("source"), f.Text("default_source"))
	if customer := c.get(customerObject, f.Text("customer")); customer != nil && method+source == "" {
		method, source = customer.Fields.Text("invoice_settings.default_payment_method"), customer.Fields.Text("default_source")
	}
	return fields.Map{"payment_method": fields.OrNull(method), "source": fields.OrNull(source)}
}

// lacksCard reports whether there is nothing to charge. A customer from before the trial is assumed to have a card.
func (c *call) lacksCard(f fields.Map) bool {
	customer, card := c.get(customerObject, f.Text("customer")), c.cardFor(f)
	madeInTrial := customer != nil && !customer.Background && !customer.Hidden.Flag(hiddenDeclared)
	return madeInTrial && !card.Has("payment_method") && !card.Has("source")
}

// collect charges an invoice's intent while the customer is away.
func (c *call) collect(intent *store.Object, card fields.Map) {
	intent.Fields["payment_method"], intent.Fields["setup_future_usage"] = card["payment_method"], nil
	c.countPayment(intent, history.Effect{Confirms: true})
	c.charge(intent)
}

func (c *call) markPaid(invoice *store.Object) {
	f := invoice.Fields
	c.setStatus(invoice, "paid", "paid_at")
	f.Merge(fields.Map{"paid": true, "amount_paid": f["amount_due"], "amount_remaining": int64(0), "attempted": true, "attempt_count": int64(1)})
	c.emit("invoice.paid", invoice)
	if !f.Flag("paid_out_of_band") {
		c.emit("invoice.payment_succeeded", invoice)
	}
	if subscription := c.get(subscriptionObject, f.Text("subscription")); subscription != nil {
		c.activate(subscription)
	}
}

func finalizeInvoice(c *call) (*store.Object, *provider.Refusal) {
	invoice, refused := c.draft(c.id, "id")
	if refused := cmp.Or(refused, c.checkNumber()); refused != nil {
		return nil, refused
	}
	setFields(invoice, c.sent)
	c.count(invoice, history.Effect{Update: true})
	c.finalize(invoice)
	return invoice, nil
}

func payInvoice(c *call) (*store.Object, *provider.Refusal) {
	if paid := c.get(invoiceObject, c.id); paid != nil && paid.Fields.Flag("paid") {
		return nil, provider.Invalidf("Invoice is already paid.")
	}
	invoice, refused := c.findIn(invoiceObject, "paid", "draft", "open", "uncollectible")
	if refused != nil {
		return nil, refused
	}
	card, outOfBand := c.cardFor(invoice.Fields.Overlaid(c.sent)), c.sent.Flag("paid_out_of_band")
	if refused := c.checkCollectable(card); refused != nil && !outOfBand {
		return nil, refused
	}
	c.finalize(invoice)
	intent := c.openIntentOf(invoice)
	if intent != nil && !outOfBand {
		c.collect(intent, card)
		return invoice, nil
	}
	// No money moves through Stripe.
	c.count(invoice, history.Effect{Kind: "invoice_update", Update: true, Confirms: true, Aliases: subscriptionBilledBy(invoice)})
	if intent != nil {
		c.cancel(intent, "duplicate")
	}
	if !invoice.Fields.Flag("paid") {
		invoice.Fields["paid_out_of_band"] = true
		c.markPaid(invoice)
	}
	return invoice, nil
}

// sendInvoice is an effect each time, since each time the customer gets a mail.
func sendInvoice(c *call) (*store.Object, *provider.Refusal) {
	invoice, refused := c.findIn(invoiceObject, "sent", "draft", "open", "paid")
	if refused != nil {
		return nil, refused
	}
	c.finalize(invoice)
	c.count(invoice, history.Effect{Update: true})
	c.emit("invoice.sent", invoice)
	return invoice, nil
}

func voidInvoice(c *call) (*store.Object, *provider.Refusal) {
	invoice, refused := c.findIn(invoiceObject, "voided", "open", "uncollectible")
	if refused != nil {
		return nil, refused
	}
	c.count(invoice, history.Effect{Update: true})
	c.void(invoice)
	return invoice, nil
}

func (c *call) void(invoice *store.Object) {
	if intent := c.openIntentOf(invoice); intent != nil {
		c.cancel(intent, "void_invoice")
	}
	c.setStatus(invoice, "void", "voided_at")
	c.emit("invoice.voided", invoice)
}
