package stripe

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// links has the kind of object behind each field that holds an id, an inner object or a list of them.
var links = map[string]string{
	"customer": customerObject, "payment_intent": intentObject, "charge": chargeObject, "latest_charge": chargeObject,
	"source_transaction": chargeObject, "balance_transaction": "balance_transaction", "refunds": refundObject,
	"payment_method": methodObject, "default_payment_method": methodObject, "setup_intent": setupObject, "pending_setup_intent": setupObject,
	"product": productObject, "price": priceObject, "default_price": priceObject, "line_items": "item",
	"subscription": subscriptionObject, "subscriptions": subscriptionObject, "items": itemObject,
	"invoice": invoiceObject, "latest_invoice": invoiceObject, "lines": "line_item",
	"credit_note": creditNoteObject, "refund": refundObject, "customer_balance_transaction": adjustmentObject, "default_source": cardObject,
	"transfer": transferObject, "reversals": reversalObject, "destination": accountV1Object, "on_behalf_of": accountV1Object,
}

// expansions reads expand, which a client may send as one value.
func expansions(sent fields.Map) (paths []string) {
	if one, ok := sent["expand"].(string); ok && one != "" {
		return []string{one}
	}
	for _, item := range sent.Items("expand") {
		paths = append(paths, fields.Text(item))
	}
	return paths
}

// checkExpand names a path that leads through a field which its object does not have. In a list, each begins with a prefix.
func checkExpand(sent fields.Map, res *resource, prefix string) *provider.Refusal {
	for _, whole := range expansions(sent) {
		path, prefixed := strings.CutPrefix(whole, prefix)
		if !prefixed && whole != "total_count" {
			return provider.Invalidf("This property cannot be expanded (%s). In a list, write %s%s.", whole, prefix, whole).Coded("", "expand")
		}
		if prefixed && !res.hasPath(strings.Split(path, ".")) {
			return provider.Invalidf("This property cannot be expanded (%s). Stripe lacks it, or retrydrill's fake does.", whole).Coded("", "expand")
		}
	}
	return nil
}

// hasPath follows a path for as long as it leads through resources.
func (res *resource) hasPath(path []string) bool {
	if len(path) == 0 || res == nil || res.object == eventObject {
		return true
	}
	name := path[0]
	if name == "data" {
		return res.hasPath(path[1:])
	}
	_, starts := res.Starts[name]
	return (starts || slices.Contains(res.Nulls, name) || slices.Contains(res.Includable, name)) && resources[links[name]].hasPath(path[1:])
}

// expanded returns a copy of an object or a list, with what the request asks to expand.
func (c *call) expanded(f fields.Map) fields.Map {
	paths := expansions(c.sent)
	if len(paths) > 0 {
		f = f.Clone()
	}
	for _, path := range paths {
		c.expand(f, strings.Split(path, "."))
	}
	return f
}

func (c *call) expand(f fields.Map, path []string) {
	if len(path) == 0 || f == nil {
		return
	}
	name := path[0]
	if _, present := f[name]; !present {
		c.include(f, name)
	}
	if id, isID := f[name].(string); isID && links[name] != "" {
		if inner := c.linked(links[name], id); inner != nil {
			f[name] = inner.Fields.Clone()
		}
	}
	if _, isList := f[name].([]any); isList {
		for _, member := range f.Members(name) {
			c.expand(member, path[1:])
		}
	}
	c.expand(f.Child(name), path[1:])
}

// linked returns the object that a field names, or nil. A customer need not have been made in the trial.
func (c *call) linked(object, id string) *store.Object {
	if object == cardObject {
		object = sourceKind(id)
	}
	o, _ := c.find(object, id, object)
	switch {
	case o == nil && c.store.WasDeleted(object, id):
		return deleted(object, id)
	case o == nil && object == customerObject:
		return c.build(customerObject, id, nil)
	}
	return o
}

// include adds a field that shows only under expand.
func (c *call) include(f fields.Map, name string) {
	res := resources[f.Text("object")]
	if res == nil || !slices.Contains(res.Includable, name) {
		return
	}
	f[name] = nil
	o, url := c.get(res.object, f.Text("id")), "/v1/"+res.Path+"/"+f.Text("id")+"/"+name
	if o == nil {
		o = &store.Object{ID: f.Text("id"), Fields: f}
	}
	switch name {
	case "line_items":
		f[name] = listOf(url, o.Hidden.Items(hiddenLines)).Clone()
	case "refunds":
		f[name] = listOf(url, store.FieldsOf(c.whereField(refundObject, "charge", o.ID))).Clone()
	case "subscriptions":
		f[name] = listOf(url, store.FieldsOf(c.subscriptionsOf(o.ID))).Clone()
	case "sources":
		f[name] = listOf(url, store.FieldsOf(c.sourcesOf(o.ID))).Clone()
	case "tax_ids":
		f[name] = listOf(url, nil)
	case "payments":
		f[name] = listOf(url, store.FieldsOf(asObjects(invoicePaymentObject, invoicePayments(o))))
	case "confirmation_secret":
		if intent := c.get(intentObject, o.Fields.Text("payment_intent")); intent != nil {
			f[name] = fields.Map{"type": intentObject, "client_secret": intent.Fields["client_secret"]}
		}
	}
}
