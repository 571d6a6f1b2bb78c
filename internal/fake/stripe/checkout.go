package stripe

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func checkSession(r *provider.Request) *provider.Refusal {
	if r.Fields.Text("mode") != "setup" && len(r.Fields.Items("line_items")) == 0 {
		return missing("line_items")
	}
	if r.Fields.Text("customer") != "" && r.Fields.Text("customer_email") != "" {
		return provider.Invalidf("You may only specify one of these parameters: customer, customer_email.").Coded("", "customer")
	}
	return cmp.Or(checkChoice(r.Fields, "mode", "payment", "subscription", "setup"),
		checkMetadata(r.Fields.Child("payment_intent_data")), checkMetadata(r.Fields.Child("subscription_data")))
}

// checkExpiry is part of the write, so that a key still replays its session once expires_at has gone stale.
// It allows a minute either way for the target's clock and the time that the request took.
func (c *call) checkExpiry() *provider.Refusal {
	const soonest, latest, leeway = 30 * 60, 24 * 60 * 60, 60
	if at := c.sent.Number("expires_at"); c.sent.Has("expires_at") && (at < c.now()+soonest-leeway || at > c.now()+latest+leeway) {
		return provider.Invalidf("A session's `expires_at` must be from 30 minutes to 24 hours after its creation.").Coded("", "expires_at")
	}
	return nil
}

func createSession(c *call) (*store.Object, *provider.Refusal) {
	if refused := c.checkExpiry(); refused != nil {
		return nil, refused
	}
	mode := c.sent.Text("mode")
	lines, refused := c.readLines("line_items", c.sent.Members("line_items"), mode == "subscription")
	if refused != nil {
		return nil, refused
	}
	if slices.ContainsFunc(lines, line.recurring) != (mode == "subscription") {
		return nil, provider.Invalidf("A session in `subscription` mode needs a recurring price, and no other mode takes one.").Coded("", "line_items")
	}
	session := c.add(sessionObject, "", c.sent)
	f := session.Fields
	f["expires_at"] = cmp.Or(f.Number("expires_at"), c.store.Now().Add(24*time.Hour).Unix())
	// Before this version, the default mode had a shorter name.
	const namesPages = "2026-03-25"
	if c.version < namesPages && !c.sent.Has("ui_mode") {
		f["ui_mode"] = "hosted"
	}
	if strings.HasPrefix(f.Text("ui_mode"), "hosted") {
		f["url"] = "https://checkout.stripe.com/c/pay/" + session.ID
	} else {
		f["client_secret"] = session.ID + "_secret_" + c.store.NewID("", 24)
	}
	if mode == "setup" {
		f["payment_status"], f["setup_intent"] = "no_payment_required", c.newSessionSetup(session).ID
	}
	var items []any
	for _, l := range lines {
		item := c.build("item", "", fields.Map{"metadata": l.metadata}).Fields
		item.Merge(fields.Map{
			"price": l.price, "quantity": l.quantity, "currency": l.price["currency"], "description": c.describe(l),
			"amount_subtotal": l.amount(), "amount_total": l.amount(),
		})
		items = append(items, item)
		f["currency"], f["amount_subtotal"], f["amount_total"] = l.price["currency"], total(lines), total(lines)
	}
	if mode == "subscription" && c.trialEnd(c.sent.Child("subscription_data")) > 0 {
		f["amount_subtotal"] = total(slices.DeleteFunc(lines, line.recurring))
		f["amount_total"] = f["amount_subtotal"]
	}
	session.Hidden[hiddenLines], session.Hidden[hiddenPayable] = items, true
	c.count(session, history.Effect{Free: true, Unconfirmed: mode != "setup"})
	return session, nil
}

func (c *call) newSessionSetup(session *store.Object) *store.Object {
	setup := c.newSetup(c.sent.Child("setup_intent_data").Overlaid(pick(session.Fields, "customer")))
	setup.Hidden[hiddenPayable] = false // the session is what gets completed
	return setup
}

func expireSession(c *call) (*store.Object, *provider.Refusal) {
	session, refused := c.findIn(sessionObject, "expired", "open")
	if refused != nil {
		return nil, refused
	}
	session.Fields["status"], session.Fields["url"] = "expired", nil
	c.count(session, history.Effect{Update: true, Free: true})
	c.emit("checkout.session.expired", session)
	return session, nil
}

func sessionLines(session *store.Object) []fields.Map { return session.Hidden.Members(hiddenLines) }

// payerEmail is what the payer types where the target has given no address.
const payerEmail = "payer@example.com"

// completeSession does what Stripe does once the customer has filled in its page.
func (c *call) completeSession(session *store.Object) {
	f, sent := session.Fields, session.Hidden.Child(hiddenSent)
	details := fields.Map{"address": nil, "email": cmp.Or(f.Text("customer_email"), payerEmail), "name": "Test Payer", "phone": nil}
	if customer := c.get(customerObject, f.Text("customer")); customer != nil {
		details.Merge(pick(customer.Fields, "email", "name", "phone"))
	}
	invoiced := sent.Flag("invoice_creation.enabled")
	needsCustomer := f.Text("mode") == "subscription" || f.Text("customer_creation") == "always" || invoiced || sent.Has("payment_intent_data.setup_future_usage")
	if needsCustomer && !f.Has("customer") {
		customer := c.add(customerObject, "", details)
		f["customer"] = customer.ID
		c.emit("customer.created", customer)
	}
	f["customer_details"] = details.Overlaid(fields.Map{"tax_exempt": "none", "tax_ids": []any{}})
	switch f.Text("mode") {
	case "payment":
		c.paySession(session)
	case "subscription":
		c.subscribeSession(session)
	default:
		setup := c.get(setupObject, f.Text("setup_intent"))
		setup.Fields["customer"] = f["customer"]
		c.count(setup, history.Effect{Kind: "setup", Free: true})
		c.completeSetup(setup)
	}
	if len(c.effects) == 0 { // there was nothing to pay
		c.count(session, history.Effect{Kind: "checkout_update", Update: true, Free: true})
	}
	for i := range c.effects {
		e := &c.effects[i].Effect
		e.Aliases, e.Confirms = append(e.Aliases, session.ID), f.Text("mode") != "setup"
	}
	f["status"], f["url"] = "complete", nil
	c.emit("checkout.session.completed", session)
	if invoiced {
		c.invoiceSession(session)
	}
}

func (c *call) paySession(session *store.Object) {
	f := session.Fields
	if f.Number("amount_total") == 0 {
		f["payment_status"] = "no_payment_required"
		return
	}
	intent := c.newIntent("", session.Hidden.Child(hiddenSent+".payment_intent_data").Overlaid(fields.Map{
		"amount": f["amount_total"], "currency": f["currency"], "customer": f["customer"],
	}))
	c.emit("payment_intent.created", intent)
	c.payIntent(intent)
	f["payment_intent"] = intent.ID
	if intent.Fields.Text("status") == "succeeded" {
		f["payment_status"] = "paid"
	}
	if session.Hidden.Flag(hiddenSent + ".invoice_creation.enabled") {
		f["invoice"] = c.store.NewID("in_", 24)
	}
}

// invoiceSession makes the paid invoice that invoice_creation asks for.
func (c *call) invoiceSession(session *store.Object) {
	if !session.Fields.Has("invoice") {
		return
	}
	sent := session.Hidden.Child(hiddenSent + ".invoice_creation.invoice_data").Overlaid(pick(session.Fields, "customer"))
	invoice := c.newInvoice(session.Fields.Text("invoice"), sent, c.invoiceLines(linesOf(sessionLines(session)), nil))
	invoice.Fields["payment_intent"] = session.Fields["payment_intent"]
	c.emit("invoice.created", invoice)
	c.finalize(invoice)
	c.markPaid(invoice)
}

func (c *call) subscribeSession(session *store.Object) {
	f := session.Fields
	method := c.attach(c.method(""), f.Text("customer"))
	sent := session.Hidden.Child(hiddenSent + ".subscription_data").Overlaid(fields.Map{"customer": f["customer"], "default_payment_method": method.ID})
	// Before this version the subscription came first, as incomplete.
	const createsAfterPayment = "2025-03-31"
	subscription, invoice := c.subscribe(sent, linesOf(sessionLines(session)), c.version >= createsAfterPayment)
	if intent := c.openIntentOf(invoice); intent != nil {
		intent.Fields["payment_method"] = method.ID
		c.payIntent(intent)
	}
	f["subscription"], f["invoice"], f["payment_status"] = subscription.ID, invoice.ID, "paid"
}
