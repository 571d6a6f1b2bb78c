package stripe

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

func itemsOf(subscription *store.Object) []fields.Map {
	return subscription.Fields.Members("items.data")
}

func itemsOfSubscription(c *call, object string) ([]*store.Object, *provider.Refusal) {
	if !c.sent.Has("subscription") {
		return nil, missing("subscription")
	}
	subscription, refused := c.find(subscriptionObject, c.sent.Text("subscription"), "subscription")
	if refused != nil {
		return nil, refused
	}
	return asObjects(object, itemsOf(subscription)), nil
}

func retrieveItem(c *call) (*store.Object, *provider.Refusal) {
	return c.findInside(subscriptionObject, itemObject, itemsOf)
}

// changeItem makes the request an update of one item of a subscription, and returns the items that this leaves.
func (c *call) changeItem(subscription string, change fields.Map) ([]fields.Map, *provider.Refusal) {
	c.id, c.sent = subscription, pick(c.sent, "proration_behavior").Overlaid(fields.Map{"items": []any{change}})
	changed, refused := updateSubscription(c)
	if refused != nil {
		return nil, refused
	}
	return itemsOf(changed), nil
}

// countAsItem makes the update of a subscription an effect on its item.
func (c *call) countAsItem(id, parent string) {
	if len(c.effects) > 0 {
		e := &c.effects[0].Effect
		e.ID, e.Parent, e.Aliases = id, parent, []string{c.id}
	}
}

func (c *call) sentItem() fields.Map {
	return pick(c.sent, "metadata", "plan", "price", "price_data", "quantity")
}

func createItem(c *call) (*store.Object, *provider.Refusal) {
	items, refused := c.changeItem(c.sent.Text("subscription"), c.sentItem())
	if refused != nil {
		return nil, refused
	}
	item := asObjects(itemObject, items)[len(items)-1]
	c.countAsItem(item.ID, c.id)
	return item, nil
}

func updateItem(c *call) (*store.Object, *provider.Refusal) {
	item, refused := retrieveItem(c)
	if refused != nil {
		return nil, refused
	}
	items, refused := c.changeItem(item.Fields.Text("subscription"), pick(item.Fields, "id", "metadata").Overlaid(c.sentItem()))
	if refused != nil {
		return nil, refused
	}
	c.countAsItem(item.ID, item.ID)
	item.Fields = items[slices.IndexFunc(items, func(f fields.Map) bool { return f.Text("id") == item.ID })]
	return item, nil
}

func deleteItem(c *call) (*store.Object, *provider.Refusal) {
	item, refused := retrieveItem(c)
	if refused == nil {
		_, refused = c.changeItem(item.Fields.Text("subscription"), fields.Map{"id": item.ID, "deleted": true})
	}
	if refused != nil {
		return nil, refused
	}
	c.countAsItem(item.ID, item.ID)
	return deleted(itemObject, item.ID), nil
}
