package stripe

import (
	"cmp"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

var previewParams = []string{
	"automatic_tax", "currency", "customer", "customer_details", "discounts", "invoice_items", "issuer", "on_behalf_of", "preview_mode",
	"subscription", "subscription_details",
}

// previewInvoice is a look-up, although it is a POST. It drafts the invoice in a copy of the store.
func previewInvoice(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	if refused := cmp.Or(checkKnown(r.Fields, previewParams), checkExpand(r.Fields, resources[invoiceObject], "")); refused != nil {
		return provider.Reply{}, refused
	}
	c := newCall(copyOf(s), r)
	c.writes = true
	sent := pick(c.sent, "automatic_tax", "currency", "customer", "issuer", "on_behalf_of", "subscription")
	subscription, lines, refused := c.nextPeriod()
	if refused != nil {
		return provider.Reply{}, refused
	}
	if subscription != nil {
		sent.Merge(pick(subscription.Fields, "customer", "collection_method"))
	}
	if !sent.Has("customer") && len(lines) == 0 && !c.sent.Has("invoice_items") {
		return provider.Reply{}, missing("customer")
	}
	for _, item := range c.sent.Members("invoice_items") {
		l, refused := c.itemLine(item)
		if refused != nil {
			return provider.Reply{}, refused
		}
		lines = append(lines, l)
	}
	invoice := c.newInvoice(c.store.NewID("upcoming_in_", 24), sent, c.invoiceLines(lines, subscription))
	c.addPending(invoice)
	if len(invoiceLinesOf(invoice)) == 0 {
		return provider.Reply{}, provider.Refusef(provider.NotFound, http.StatusNotFound, "There is nothing to invoice for the customer %s.", sent.Text("customer")).
			Coded("invoice_upcoming_none", "")
	}
	invoice.Fields["billing_reason"] = "upcoming"
	return c.show(invoice.Fields), nil
}

// nextPeriod returns what a whole period costs with the items of subscription_details, and the subscription if the request names one.
func (c *call) nextPeriod() (*store.Object, []line, *provider.Refusal) {
	changes := c.sent.Members("subscription_details.items")
	if !c.sent.Has("subscription") {
		lines, refused := c.readLines("subscription_details[items]", changes, true)
		return nil, lines, refused
	}
	subscription, refused := c.find(subscriptionObject, c.sent.Text("subscription"), "subscription")
	if refused != nil || hasEnded(subscription) {
		return subscription, nil, refused
	}
	items, refused := c.changedItems(subscription, changes)
	return subscription, linesOf(items), refused
}

// copyOf shares no object with the store, and gives out other ids.
func copyOf(s *store.Store) *store.Store {
	copied := &store.Store{Now: s.Now, Elapsed: s.Elapsed, Seed: s.Seed, Name: s.Name + " preview"}
	for _, o := range s.Everything() {
		twin := copied.Add(o.Kind, o.ID, fields.Map{})
		*twin = *o
		twin.Fields, twin.Hidden = o.Fields.Clone(), o.Hidden.Clone()
	}
	return copied
}
