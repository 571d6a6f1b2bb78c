package stripe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// sourceKind tells a Source from a card by its id. The same routes of a customer serve both.
func sourceKind(id string) string {
	if strings.HasPrefix(id, resources[sourceObject].Prefix) {
		return sourceObject
	}
	return cardObject
}

// saveSource gives a customer the Source that an id names, or a card for a token. Their first becomes their default.
func (c *call) saveSource(customer *store.Object, id string) *store.Object {
	var saved *store.Object
	if sourceKind(id) == cardObject {
		saved = c.add(cardObject, "", nil)
		saved.Hidden[hiddenTestName] = id
	} else if saved = c.get(sourceObject, id); saved == nil {
		saved = c.add(sourceObject, id, nil)
	}
	saved.Fields["customer"] = customer.ID
	if !customer.Fields.Has("default_source") {
		customer.Fields["default_source"] = saved.ID
	}
	return saved
}

// takeSource makes the `source` of a write on a customer their default.
func (c *call) takeSource(o *store.Object) {
	if id := c.sent.Text("source"); o.Kind == customerObject && id != "" && id != o.Hidden.Text(hiddenSent+".source") {
		o.Fields["default_source"] = c.saveSource(o, id).ID
	}
}

func createCustomerSource(c *call) (*store.Object, *provider.Refusal) {
	customer, refused := c.pathCustomer()
	if refused != nil {
		return nil, refused
	}
	id := c.sent.Text("source")
	switch known := c.get(sourceObject, id); {
	case isDeclined(c.sent):
		return nil, cardDeclined(nil)
	case known != nil && known.Fields.Text("customer") == customer.ID:
		return known, nil
	case known != nil && (known.Fields.Has("customer") || known.Fields.Text("status") == "consumed"):
		return nil, provider.Invalidf("The source %s has already been attached to a customer.", id).Coded("", "source")
	}
	if refused := c.useToken(); refused != nil {
		return nil, refused
	}
	saved := c.saveSource(customer, id)
	setFields(saved, pick(c.sent, "metadata"))
	c.count(saved, history.Effect{Free: true})
	c.emit("customer.source.created", saved)
	return saved, nil
}

func customerSource(c *call) (*store.Object, *provider.Refusal) {
	return c.find(sourceKind(c.id), c.id, "id")
}

func updateCustomerSource(c *call) (*store.Object, *provider.Refusal) {
	return resources[sourceKind(c.id)].update(c)
}

// deleteCustomerSource deletes a card, and detaches a Source. The newest that is left becomes the default.
func deleteCustomerSource(c *call) (*store.Object, *provider.Refusal) {
	saved, refused := customerSource(c)
	if refused != nil {
		return nil, refused
	}
	c.count(saved, history.Effect{Update: true, Free: true})
	c.emit("customer.source.deleted", saved)
	if saved.Kind == cardObject {
		c.store.Delete(saved)
		saved = deleted(cardObject, saved.ID)
	} else {
		saved.Fields["customer"], saved.Fields["status"] = nil, "consumed"
	}
	if customer := c.get(customerObject, c.customer); customer != nil && customer.Fields.Text("default_source") == saved.ID {
		customer.Fields["default_source"] = nil
		if left := c.sourcesOf(customer.ID); len(left) > 0 {
			customer.Fields["default_source"] = left[0].ID
		}
	}
	return saved, nil
}

// sourcesOf returns a customer's cards and Sources, newest first.
func (c *call) sourcesOf(customer string) []*store.Object {
	found := slices.DeleteFunc(c.store.Everything(), func(o *store.Object) bool {
		return (o.Kind != cardObject && o.Kind != sourceObject) || !c.sees(o) || o.Fields.Text("customer") != customer
	})
	slices.Reverse(found)
	return found
}

// sourcesOfKnownCustomer refuses to list for a customer of whom the trial knows nothing, as methodsOfKnownCustomer does.
func sourcesOfKnownCustomer(c *call, _ string) ([]*store.Object, *provider.Refusal) {
	_, refused := c.find(customerObject, c.customer, "customer")
	return c.sourcesOf(c.customer), refused
}

func createSource(c *call) (*store.Object, *provider.Refusal) {
	if refused := c.useToken(); refused != nil {
		return nil, refused
	}
	made := c.add(sourceObject, "", c.sent)
	made.Fields.Merge(fields.Map{"client_secret": c.store.NewID("src_client_secret_", 24), "type": cmp.Or(c.sent.Text("type"), "card")})
	made.Hidden[hiddenTestName] = c.sent.Text("token")
	c.count(made, history.Effect{Free: true})
	return made, nil
}
