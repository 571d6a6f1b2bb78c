package stripe

import (
	"cmp"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// planOf shows a recurring price in its older form. The store holds only the price.
func planOf(price fields.Map) *store.Object {
	f := pick(price, "id", "active", "billing_scheme", "created", "currency", "livemode", "metadata", "product").Overlaid(price.Child("recurring"))
	f.Merge(fields.Map{"object": planObject, "amount": price["unit_amount"], "amount_decimal": price["unit_amount_decimal"], "nickname": price["nickname"]})
	return &store.Object{Kind: planObject, ID: price.Text("id"), Fields: f}
}

// asPrice turns a plan's parameters into a price's.
func asPrice(sent fields.Map) fields.Map {
	price := pick(sent, "active", "currency", "metadata", "nickname", "tiers")
	price["unit_amount"], price["unit_amount_decimal"] = sent["amount"], sent["amount_decimal"]
	price["recurring"] = pick(sent, "interval", "interval_count", "meter", "trial_period_days", "usage_type")
	if product := sent.Child("product"); product != nil {
		price["product_data"] = product
	} else {
		price["product"] = sent["product"]
	}
	return price
}

func checkPlan(r *provider.Request) *provider.Refusal {
	return cmp.Or(needs("currency", "interval", "product")(r), checkPriceOfProduct(asPrice(r.Fields)))
}

func createPlan(c *call) (*store.Object, *provider.Refusal) {
	id := c.sent.Text("id")
	if c.get(priceObject, id) != nil {
		return nil, alreadyExists(planObject)
	}
	price := c.newPrice(cmp.Or(id, c.store.NewID(resources[planObject].Prefix, 24)), asPrice(c.sent))
	c.count(price, history.Effect{Free: true})
	c.emit("plan.created", planOf(price.Fields))
	c.emit("price.created", price)
	return planOf(price.Fields), nil
}

// planPrice finds the price behind the path's plan. An assumed one is monthly.
func (c *call) planPrice() (*store.Object, *provider.Refusal) {
	known := c.get(priceObject, c.id) != nil
	price, refused := c.find(priceObject, c.id, "id")
	if refused == nil && !known {
		price.Fields["recurring"] = fields.Map{}
		completePrice(price)
	}
	if refused != nil || !price.Fields.Has("recurring") {
		return c.find(planObject, c.id, "id")
	}
	return price, nil
}

func retrievePlan(c *call) (*store.Object, *provider.Refusal) {
	price, refused := c.planPrice()
	if refused != nil {
		return nil, refused
	}
	return planOf(price.Fields), nil
}

func updatePlan(c *call) (*store.Object, *provider.Refusal) {
	price, refused := c.planPrice()
	if refused != nil {
		return nil, refused
	}
	before := planOf(price.Fields).Fields
	c.edit(price, true, func() { setFields(price, c.sent) })
	if len(c.effects) > 0 {
		c.emitUpdate("plan.updated", planOf(price.Fields), before)
	}
	return planOf(price.Fields), nil
}

func deletePlan(c *call) (*store.Object, *provider.Refusal) {
	price, refused := c.planPrice()
	if refused != nil {
		return nil, refused
	}
	c.store.Delete(price)
	c.count(price, history.Effect{Update: true, Free: true})
	c.emit("plan.deleted", planOf(price.Fields))
	return deleted(planObject, price.ID), nil
}

func allPlans(c *call, _ string) (plans []*store.Object, refused *provider.Refusal) {
	prices, refused := c.all(priceObject)
	for _, price := range prices {
		if price.Fields.Has("recurring") {
			plans = append(plans, planOf(price.Fields))
		}
	}
	return plans, refused
}
