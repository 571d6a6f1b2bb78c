package stripe

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// trialEnd is when the trial that some parameters ask for ends, or 0.
func (c *call) trialEnd(sent fields.Map) int64 {
	if days := sent.Number("trial_period_days"); days > 0 {
		return c.now() + days*24*60*60
	}
	return sent.Number("trial_end")
}

func (c *call) periodEnd(price fields.Map) int64 {
	n := int(price.Number("recurring.interval_count"))
	months, days := map[string]int{"month": n, "year": 12 * n}, map[string]int{"day": n, "week": 7 * n}
	interval := price.Text("recurring.interval")
	return c.store.Now().AddDate(0, months[interval], days[interval]).Unix()
}

// newSubscription makes one that is incomplete unless it starts with a trial. It needs a line that recurs.
func (c *call) newSubscription(id string, sent fields.Map, lines []line) *store.Object {
	o := c.add(subscriptionObject, id, sent)
	// Before this version, a subscription was classic unless the request said otherwise.
	const billsFlexibly = "2025-09-30"
	if c.version < billsFlexibly && !sent.Has("billing_mode") {
		o.Fields.Merge(fields.Map{"billing_mode": fields.Map{"type": "classic"}})
	}
	lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.recurring() })
	o.Fields.Merge(fields.Map{
		"currency": lines[0].price["currency"], "start_date": c.now(), "billing_cycle_anchor": c.now(),
		"current_period_start": c.now(), "current_period_end": c.periodEnd(lines[0].price),
	})
	if end := c.trialEnd(sent); end > 0 {
		o.Fields.Merge(fields.Map{"status": "trialing", "trial_start": c.now(), "trial_end": end, "current_period_end": end, "billing_cycle_anchor": end})
	}
	var items []fields.Map
	for _, l := range lines {
		items = append(items, c.subscriptionItem(o, "", l))
	}
	setItems(o, items)
	return o
}

// subscriptionItem has the period too, which newer versions of the API keep there. Plan is the older form of its price.
func (c *call) subscriptionItem(subscription *store.Object, id string, l line) fields.Map {
	item := c.build(itemObject, id, fields.Map{"metadata": l.metadata}).Fields
	item.Merge(pick(subscription.Fields, "current_period_start", "current_period_end"))
	return item.Overlaid(fields.Map{"price": l.price, "plan": planOf(l.price).Fields, "quantity": l.quantity, "subscription": subscription.ID})
}

func setItems(subscription *store.Object, items []fields.Map) {
	var data []any
	for _, item := range items {
		data = append(data, item)
	}
	f := subscription.Fields
	f["items"], f["plan"], f["quantity"] = listOf("/v1/subscription_items?subscription="+subscription.ID, data), nil, nil
	if len(items) == 1 {
		f.Merge(pick(items[0], "plan", "quantity"))
	}
}

// subscribe makes a subscription and its first invoice, and leaves it to the caller to pay that.
// Unless it starts as active, it is no effect until then.
func (c *call) subscribe(sent fields.Map, lines []line, active bool) (subscription, invoice *store.Object) {
	subscription = c.newSubscription("", sent, lines)
	billed := slices.Clone(lines)
	for i, l := range billed {
		if l.recurring() && subscription.Fields.Has("trial_end") {
			billed[i].quantity = 0
		}
	}
	if !subscription.Fields.Has("trial_end") && (active || total(billed) == 0) {
		subscription.Fields["status"] = "active"
	}
	if subscription.Fields.Text("status") != "incomplete" {
		c.countSubscription(subscription)
	}
	invoice = c.bill(subscription, "subscription_create", c.invoiceLines(billed, subscription))
	c.emit("customer.subscription.created", subscription)
	c.issue(invoice)
	return subscription, invoice
}

func (c *call) countSubscription(subscription *store.Object) {
	if !subscription.Hidden.Flag(hiddenCounted) {
		subscription.Hidden[hiddenCounted] = true
		delete(subscription.Hidden, hiddenNoList)
		c.count(subscription, history.Effect{Kind: "subscription"})
	}
}

// bill drafts a subscription's next invoice. That takes in the customer's pending items.
func (c *call) bill(subscription *store.Object, reason string, lines []any) *store.Object {
	sent := pick(subscription.Fields, "customer", "collection_method", "days_until_due", "default_payment_method")
	invoice := c.newInvoice("", sent.Overlaid(fields.Map{"subscription": subscription.ID}), lines)
	c.addPending(invoice)
	invoice.Fields["billing_reason"], subscription.Fields["latest_invoice"] = reason, invoice.ID
	return invoice
}

// issue finalizes an invoice that Stripe drafted by itself.
func (c *call) issue(invoice *store.Object) {
	c.emit("invoice.created", invoice)
	c.finalize(invoice)
}

// firstLines reads what a new subscription's first invoice is for.
func (c *call) firstLines() ([]line, *provider.Refusal) {
	lines, refused := c.readLines("items", c.sent.Members("items"), true)
	once, refusedOnce := c.readLines("add_invoice_items", c.sent.Members("add_invoice_items"), false)
	return append(lines, once...), cmp.Or(refused, refusedOnce, checkRecurring(lines))
}

func createSubscription(c *call) (*store.Object, *provider.Refusal) {
	lines, refused := c.firstLines()
	if refused != nil {
		return nil, refused
	}
	behaviour, automatic := c.sent.Text("payment_behavior"), c.sent.Text("collection_method") != "send_invoice"
	card, owesNow := c.cardFor(c.sent), automatic && c.trialEnd(c.sent) == 0 && total(lines) > 0
	if owesNow && behaviour != "default_incomplete" && c.lacksCard(c.sent) {
		return nil, provider.Invalidf("The customer %s has no attached payment source or default payment method. Give them one, or send "+
			"payment_behavior=default_incomplete.", c.sent.Text("customer")).Coded("resource_missing", "")
	}
	declined := c.checkCollectable(card)
	if declined != nil && owesNow && behaviour == "error_if_incomplete" {
		return nil, declined
	}
	waits := automatic && (declined != nil || behaviour == "default_incomplete")
	subscription, invoice := c.subscribe(c.sent, lines, !waits)
	switch {
	case subscription.Hidden.Flag(hiddenCounted):
	case c.payer:
		c.count(subscription, history.Effect{Kind: "intent", Free: true, Unconfirmed: true})
	default:
		subscription.Hidden[hiddenCounted] = true
		c.count(subscription, history.Effect{Unconfirmed: true})
	}
	c.count(invoice, history.Effect{Kind: "invoice", Free: true, Unconfirmed: subscription.Fields.Text("status") == "incomplete"})
	if intent := c.openIntentOf(invoice); intent != nil && automatic && !waits {
		c.collect(intent, card)
	}
	if automatic && behaviour != "default_incomplete" {
		c.challenge(invoice, card)
	}
	// With nothing to pay yet, the customer is asked for a card instead.
	if waits && !card.Has("payment_method") && !card.Has("source") && c.openIntentOf(invoice) == nil {
		subscription.Fields["pending_setup_intent"] = c.newSetup(pick(c.sent, "customer")).ID
	}
	return subscription, nil
}

func checkRecurring(lines []line) *provider.Refusal {
	if len(lines) == 0 {
		return missing("items")
	}
	if slices.ContainsFunc(lines, func(l line) bool { return !l.recurring() }) {
		return provider.Invalidf("A subscription's items take only prices of the type `recurring`.").Coded("", "items")
	}
	return nil
}

// activate follows the payment of a subscription's invoice.
func (c *call) activate(subscription *store.Object) {
	if status := subscription.Fields.Text("status"); status != "incomplete" && status != "past_due" {
		return
	}
	before := subscription.Fields.Clone()
	subscription.Fields["status"] = "active"
	c.countSubscription(subscription)
	c.emitUpdate("customer.subscription.updated", subscription, before)
}

func hasEnded(subscription *store.Object) bool {
	return slices.Contains([]string{"canceled", "incomplete_expired"}, subscription.Fields.Text("status"))
}

// updateSubscription bills the whole difference in price under always_invoice, and a whole period when a trial is ended.
func updateSubscription(c *call) (*store.Object, *provider.Refusal) {
	subscription, refused := c.find(subscriptionObject, c.id, "id")
	if refused != nil {
		return nil, refused
	}
	if hasEnded(subscription) && checkKnown(c.sent, []string{"cancellation_details", "metadata"}) != nil {
		return nil, provider.Invalidf("A canceled subscription can only update its cancellation_details and metadata.")
	}
	items, refused := c.changedItems(subscription, c.sent.Members("items"))
	if refused != nil {
		return nil, refused
	}
	f, lines := subscription.Fields, linesOf(items)
	more, trialing := total(lines)-total(linesOf(f.Members("items.data"))), f.Text("status") == "trialing"
	var invoice *store.Object
	c.edit(subscription, !subscription.Hidden.Flag(hiddenCounted), func() {
		delete(c.sent, "items") // they are compared as fields
		setFields(subscription, c.sent)
		setItems(subscription, items)
		if c.sent.Has("cancel_at_period_end") {
			f["cancel_at"] = nil
		}
		if f.Flag("cancel_at_period_end") {
			f["cancel_at"] = f["current_period_end"]
		}
		switch {
		case trialing && c.sent.Text("trial_end") == "now":
			f["status"], f["trial_end"] = "active", c.now()
			invoice = c.bill(subscription, "subscription_update", c.invoiceLines(lines, subscription))
		case !trialing && more > 0 && c.sent.Text("proration_behavior") == "always_invoice":
			difference := line{price: lines[0].price.Overlaid(fields.Map{"unit_amount": more}), quantity: 1}
			invoice = c.bill(subscription, "subscription_update", c.invoiceLines([]line{difference}, subscription))
		}
	})
	if invoice != nil {
		c.issue(invoice)
		if intent := c.openIntentOf(invoice); intent != nil && f.Text("collection_method") != "send_invoice" {
			c.collectChange(subscription, invoice, intent)
		}
	}
	return subscription, nil
}

// collectChange charges for a change to a subscription. If its card cannot pay, the invoice stays open and the subscription is past due.
func (c *call) collectChange(subscription, invoice, intent *store.Object) {
	card := c.cardFor(subscription.Fields)
	if c.checkCollectable(card) == nil && !c.lacksCard(subscription.Fields) {
		c.collect(intent, card)
		return
	}
	before := subscription.Fields.Clone()
	subscription.Fields["status"] = "past_due"
	c.challenge(invoice, card)
	c.emit("invoice.payment_failed", invoice)
	c.emitUpdate("customer.subscription.updated", subscription, before)
}

// changedItems returns a subscription's items as some changes leave them. An item without an id is added, as at Stripe.
func (c *call) changedItems(subscription *store.Object, changes []fields.Map) ([]fields.Map, *provider.Refusal) {
	items := subscription.Fields.Clone().Members("items.data")
	for _, sent := range changes {
		id := sent.Text("id")
		at := slices.IndexFunc(items, func(item fields.Map) bool { return item.Text("id") == id })
		if at < 0 && id != "" {
			return nil, provider.Invalidf("No such subscription_item: '%s'.", id).Coded("resource_missing", "items")
		}
		if at >= 0 && sent.Flag("deleted") {
			items = slices.Delete(items, at, at+1)
			continue
		}
		if at >= 0 && !sent.Has("price") && !sent.Has("plan") {
			sent = fields.Map{"price": items[at].At("price.id"), "quantity": items[at]["quantity"]}.Overlaid(sent)
		}
		lines, refused := c.readLines("items", []fields.Map{sent}, true)
		if refused != nil {
			return nil, refused
		}
		item := c.subscriptionItem(subscription, id, lines[0])
		switch {
		case at >= 0:
			items[at] = item.Overlaid(pick(items[at], "created"))
		case slices.ContainsFunc(items, func(other fields.Map) bool { return other.Text("price.id") == item.Text("price.id") }):
			return nil, provider.Invalidf("The subscription already has an item with the price %s.", item.Text("price.id")).Coded("", "items")
		default:
			items = append(items, item)
		}
	}
	return items, checkRecurring(linesOf(items))
}

func cancelSubscription(c *call) (*store.Object, *provider.Refusal) {
	subscription, refused := c.find(subscriptionObject, c.id, "id")
	if refused != nil {
		return nil, refused
	}
	// To Stripe, one that has ended is deleted, though a look-up still finds it. Clients take this answer for "done already".
	if hasEnded(subscription) {
		return nil, provider.Refusef(provider.NotFound, http.StatusNotFound, "No such subscription: '%s'", c.id).Coded("resource_missing", "id")
	}
	c.count(subscription, history.Effect{Update: true, Free: !subscription.Hidden.Flag(hiddenCounted)})
	c.endSubscription(subscription)
	return subscription, nil
}

func (c *call) endSubscription(subscription *store.Object) {
	if invoice := c.get(invoiceObject, subscription.Fields.Text("latest_invoice")); invoice != nil && subscription.Fields.Text("status") == "incomplete" {
		c.void(invoice)
	}
	subscription.Fields.Merge(fields.Map{
		"status": "canceled", "canceled_at": c.now(), "ended_at": c.now(), "cancellation_details": fields.Map{"reason": "cancellation_requested"},
	})
	c.emit("customer.subscription.deleted", subscription)
}

// subscriptionsOf returns a customer's that have not been canceled.
func (c *call) subscriptionsOf(customer string) []*store.Object {
	return slices.DeleteFunc(c.whereField(subscriptionObject, "customer", customer), func(o *store.Object) bool {
		return o.Fields.Text("status") == "canceled"
	})
}
