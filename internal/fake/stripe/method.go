package stripe

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// method returns the payment method that an id stands for. A test value such as pm_card_visa gives a new one each time.
func (c *call) method(id string) *store.Object {
	if known := c.get(methodObject, id); known != nil && !known.Assumed {
		return known
	}
	if strings.HasPrefix(id, "pm_card_") && !isDeclined(fields.Map{"payment_method": id}) {
		fresh := c.add(methodObject, "", nil)
		fresh.Hidden[hiddenTestName] = id
		return fresh
	}
	if known := c.get(methodObject, id); known != nil {
		return known
	}
	return c.add(methodObject, id, nil)
}

// attach gives a payment method to a customer, and returns it.
func (c *call) attach(method *store.Object, customer string) *store.Object {
	if customer != "" && method.Fields.Text("customer") != customer {
		method.Fields["customer"] = customer
		c.emit("payment_method.attached", method)
	}
	return method
}

// methodsOfKnownCustomer refuses to list for a customer of whom the trial knows nothing. An empty list would claim that
// they have no card.
func methodsOfKnownCustomer(c *call, object string) ([]*store.Object, *provider.Refusal) {
	id := c.sent.Text("customer")
	named := func(kind string) bool { return len(c.whereField(kind, "customer", id)) > 0 }
	if id != "" && c.get(customerObject, id) == nil && !slices.ContainsFunc([]string{methodObject, intentObject}, named) {
		return nil, provider.Invalidf("No such customer: '%s'. If they should exist before the trial, put them or their payment_method "+
			"under `objects` in a contract like stripe-v1.", id).Coded("resource_missing", "customer")
	}
	return c.all(object)
}

func attachMethod(c *call) (*store.Object, *provider.Refusal) {
	if refused := c.checkUnused(c.id); refused != nil {
		return nil, refused
	}
	method, customer := c.method(c.id), c.sent.Text("customer")
	switch method.Fields.Text("customer") {
	case customer:
	case "":
		c.count(c.attach(method, customer), history.Effect{Update: true, Free: true})
	default:
		return nil, provider.Invalidf("The payment method you provided has already been attached to a customer.")
	}
	return method, nil
}

func detachMethod(c *call) (*store.Object, *provider.Refusal) {
	method, refused := c.find(methodObject, c.id, "id")
	if refused != nil {
		return nil, refused
	}
	if !method.Fields.Has("customer") && !method.Assumed {
		return nil, provider.Invalidf("The payment method you provided is not attached to a customer, so it cannot be detached.")
	}
	before := method.Fields.Clone()
	method.Fields["customer"], method.Assumed = nil, false
	c.count(method, history.Effect{Update: true, Free: true})
	c.emitUpdate("payment_method.detached", method, before)
	return method, nil
}

func (c *call) newSetup(sent fields.Map) *store.Object {
	setup := c.add(setupObject, "", sent)
	c.awaitConfirmation(setup)
	c.emit("setup_intent.created", setup)
	return setup
}

func createSetup(c *call) (*store.Object, *provider.Refusal) {
	if c.sent.Flag("confirm") && isDeclined(c.sent) {
		return nil, cardDeclined(nil)
	}
	if refused := c.useCard(c.sent); refused != nil {
		return nil, refused
	}
	setup := c.newSetup(c.sent)
	c.count(setup, history.Effect{Free: true})
	if c.sent.Flag("confirm") {
		c.attemptSetup(setup)
	}
	return setup, nil
}

func confirmSetup(c *call) (*store.Object, *provider.Refusal) {
	setup, refused := c.findIn(setupObject, "confirmed", unconfirmed...)
	if refused != nil {
		return nil, refused
	}
	card := pick(setup.Fields, "payment_method").Overlaid(c.sent)
	if isDeclined(card) {
		return nil, cardDeclined(nil)
	}
	if refused := c.useCard(card); refused != nil {
		return nil, refused
	}
	setFields(setup, c.sent)
	c.count(setup, history.Effect{Update: true, Free: true})
	c.attemptSetup(setup)
	return setup, nil
}

func (c *call) attemptSetup(setup *store.Object) {
	if c.needsAction(setup.Fields) {
		c.requireAction(setup)
	} else {
		c.completeSetup(setup)
	}
}

func (c *call) completeSetup(setup *store.Object) {
	method := c.attach(c.method(setup.Fields.Text("payment_method")), setup.Fields.Text("customer"))
	setup.Fields["status"], setup.Fields["payment_method"], setup.Fields["next_action"] = "succeeded", method.ID, nil
	method.Hidden[hiddenSetUp] = true
	c.emit("setup_intent.succeeded", setup)
	for _, subscription := range c.whereField(subscriptionObject, "pending_setup_intent", setup.ID) {
		before := subscription.Fields.Clone()
		subscription.Fields["pending_setup_intent"], subscription.Fields["default_payment_method"] = nil, method.ID
		c.emitUpdate("customer.subscription.updated", subscription, before)
	}
}

func cancelSetup(c *call) (*store.Object, *provider.Refusal) {
	setup, refused := c.findIn(setupObject, "canceled", unconfirmed...)
	if refused != nil {
		return nil, refused
	}
	setup.Fields.Merge(fields.Map{"status": "canceled", "next_action": nil, "cancellation_reason": fields.OrNull(c.sent.Text("cancellation_reason"))})
	c.count(setup, history.Effect{Update: true, Free: true})
	c.emit("setup_intent.canceled", setup)
	return setup, nil
}
