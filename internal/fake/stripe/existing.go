package stripe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// existing makes each kind of object that a contract's `objects` may list.
func existing() map[string]func(*store.Store, fields.Map) *provider.Refusal {
	builders := map[string]func(*store.Store, fields.Map) *provider.Refusal{
		"payment": declare(existingPayment), priceObject: declare(existingPrice), subscriptionObject: declare(existingSubscription),
	}
	for _, object := range []string{customerObject, productObject, methodObject, accountV1Object, couponObject} {
		builders[object] = declare(func(c *call, f fields.Map) *provider.Refusal {
			keepWritten(c.add(object, f.Text("id"), f), f)
			return nil
		})
	}
	return builders
}

func declare(build func(*call, fields.Map) *provider.Refusal) func(*store.Store, fields.Map) *provider.Refusal {
	return func(s *store.Store, f fields.Map) *provider.Refusal {
		before := len(s.Everything())
		refused := build(&call{store: s, version: apiVersion, writes: true}, f)
		for _, o := range s.Everything()[before:] {
			if o.Kind == eventObject {
				s.Delete(o)
			} else {
				o.Hidden[hiddenDeclared], o.Hidden[hiddenCounted] = true, true
			}
		}
		return refused
	}
}

// keepWritten shows fields as they are written, since a contract's own routes may serve the object too. A customer has
// the types that an SDK reads.
func keepWritten(o *store.Object, written fields.Map) {
	rest := maps.Clone(written)
	maps.DeleteFunc(rest, func(name string, _ any) bool {
		return name == "metadata" || (o.Kind == customerObject && (name == "id" || slices.Contains(resources[o.Kind].Takes, name)))
	})
	o.Fields.Merge(rest)
}

// existingPayment makes a charge if the id is a charge's, and otherwise a payment intent that has succeeded unless it says.
func existingPayment(c *call, f fields.Map) *provider.Refusal {
	if f.Number("amount") < 1 {
		return provider.Invalidf("a payment needs an amount, a whole number of cents")
	}
	f["currency"] = cmp.Or(f.Text("currency"), "usd")
	status := cmp.Or(f.Text("status"), "succeeded")
	if !slices.Contains(append([]string{"succeeded", "requires_capture"}, unconfirmed...), status) {
		return provider.Invalidf("a payment's status must be succeeded, requires_capture, %s", strings.Join(unconfirmed, " or "))
	}
	if strings.HasPrefix(f.Text("id"), "ch_") {
		c.newCharge(f.Text("id"), f, status == "succeeded")
		return nil
	}
	if status == "requires_capture" {
		f["capture_method"] = "manual"
	}
	intent := c.newIntent(f.Text("id"), f)
	intent.Fields["status"] = status
	if !slices.Contains(unconfirmed, status) {
		c.charge(intent)
	}
	return nil
}

func existingPrice(c *call, f fields.Map) *provider.Refusal {
	usual := fields.Map{"unit_amount": resources[priceObject].Assumed["unit_amount"], "product": "prod_" + strings.TrimPrefix(f.Text("id"), "price_")}
	keepWritten(c.newPrice(f.Text("id"), usual.Overlaid(f)), f)
	return nil
}

// existingSubscription makes an active one to the price that it names. That is monthly unless `objects` has listed it before.
func existingSubscription(c *call, f fields.Map) *provider.Refusal {
	id := cmp.Or(f.Text("price"), "price_"+f.Text("id"))
	price := c.get(priceObject, id)
	if price == nil {
		price = c.build(priceObject, id, resources[priceObject].Assumed)
	}
	if !price.Fields.Has("recurring") {
		price.Fields["recurring"] = fields.Map{}
		completePrice(price)
	}
	o := c.newSubscription(f.Text("id"), f, []line{{price: price.Fields.Clone(), quantity: cmp.Or(f.Number("quantity"), 1)}})
	o.Fields["status"] = "active"
	keepWritten(o, f)
	return nil
}
