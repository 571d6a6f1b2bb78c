package stripe

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// build makes a whole object from parameters, and does not store it. Without an id it gets a new one.
func (c *call) build(object, id string, sent fields.Map) *store.Object {
	r := resources[object]
	if id == "" {
		digits := 24
		if object == customerObject {
			digits = 14
		}
		id = c.store.NewID(r.Prefix, digits)
	}
	f := r.Starts.Overlaid(fields.Map{"id": id, "object": object, "created": c.now(), "livemode": false, "metadata": fields.Map{}})
	for _, name := range r.Nulls {
		f[name] = nil
	}
	if r.Page != "" {
		f["url"] = r.Page + id
	}
	o := &store.Object{Kind: object, ID: id, Owner: c.account, Fields: f, Hidden: fields.Map{hiddenVersion: c.version}}
	setFields(o, sent)
	return o
}

// add is build for an object that the account keeps.
func (c *call) add(object, id string, sent fields.Map) *store.Object {
	return c.keep(c.build(object, id, sent))
}

func (c *call) keep(built *store.Object) *store.Object {
	o := c.store.Add(built.Kind, built.ID, built.Fields)
	o.Owner, o.Hidden = built.Owner, built.Hidden
	return o
}

// mayAssume reports whether an unknown id may name an object from before the trial. Once `objects` has a kind, it has all of it.
func (c *call) mayAssume(object, id string) bool {
	declared := c.store.Where(object, func(o *store.Object) bool { return o.Hidden.Flag(hiddenDeclared) })
	madeInTrial := c.store.Find(object, id)
	return resources[object].Assumed != nil && id != "" && len(declared) == 0 &&
		(madeInTrial == nil || madeInTrial.Background) && !c.store.WasDeleted(object, id)
}

// assume makes up an object from before the trial. Only a write keeps it.
func (c *call) assume(object, id string) *store.Object {
	o := c.build(object, id, resources[object].Assumed)
	if object == priceObject {
		o.Fields["product"] = "prod_" + strings.TrimPrefix(id, "price_")
		completePrice(o)
	}
	if c.writes {
		o = c.keep(o)
		o.Background, o.Assumed = true, true
	}
	return o
}

// assumeCustomerOf lets a customer from the target's own records be retrieved, once a session, a subscription or the
// like has named it. A payment's does not become one.
func (c *call) assumeCustomerOf(o *store.Object) {
	if resources[o.Kind].Kind != "payment" {
		c.assumeCustomer(o.Fields.Text("customer"))
	}
}

func (c *call) assumeCustomer(id string) {
	if id != "" && c.store.Find(customerObject, id) == nil && !c.store.WasDeleted(customerObject, id) {
		c.assume(customerObject, id).Hidden[hiddenNoList] = true
	}
}

// setFields echoes only the parameters whose type is known, so that typed SDKs can read the object whatever else
// a request holds. An empty value unsets a field, as at Stripe.
func setFields(o *store.Object, sent fields.Map) {
	for _, name := range resources[o.Kind].Takes {
		if sent.Has(name) {
			o.Fields.Merge(fields.Map{name: typed(sent, name, true)})
		}
	}
	if sent["metadata"] == "" || o.Fields.Child("metadata") == nil {
		o.Fields["metadata"] = fields.Map{}
	}
	for name, value := range sent.Child("metadata") {
		if value == "" {
			delete(o.Fields.Child("metadata"), name)
		} else {
			o.Fields.Child("metadata")[name] = fields.Text(value)
		}
	}
	kept := maps.Clone(sent)
	delete(kept, "expand")
	o.Hidden.Merge(fields.Map{hiddenSent: kept})
}

// A form has only texts, so a parameter's name tells its type.
var (
	numberNames = strings.Fields("amount application_fee_amount balance cancel_at days_until_due due_date expires_at interval_count " +
		"amount_off duration_in_months exp_month exp_year max_redemptions out_of_band_amount redeem_by resumes_at trial_period_days unit_amount")
	flagNames   = strings.Fields("active allow_promotion_codes auto_advance cancel_at_period_end enabled shippable")
	listNames   = strings.Fields("custom_fields images payment_method_types preferred_locales")
	objectNames = strings.Fields("address automatic_payment_methods automatic_tax billing_details billing_mode business_profile custom_text " +
		"invoice_settings issuer pause_collection recurring shipping transfer_data")
)

// typed reads a parameter as the type of its field. Only below the top may an object have any name.
func typed(sent fields.Map, name string, top bool) any {
	switch {
	case sent.Text(name) == "":
		return nil
	case slices.Contains(numberNames, name):
		return sent.Number(name)
	case name == "percent_off":
		return decimalOf(sent.Text(name))
	case slices.Contains(flagNames, name):
		return sent.Flag(name)
	case slices.Contains(listNames, name):
		return append([]any{}, sent.Items(name)...)
	case slices.Contains(objectNames, name) || (!top && sent.Child(name) != nil):
		inner := fields.Map{}
		for innerName := range sent.Child(name) {
			inner[innerName] = typed(sent.Child(name), innerName, false)
		}
		return inner
	}
	return sent.Text(name)
}

var decimalText = regexp.MustCompile(`^(0|[1-9]\d*)(\.\d+)?$`)

// decimalOf is 0 unless the text spells a number, as fields.Map.Number is.
func decimalOf(text string) json.Number {
	return json.Number(cmp.Or(decimalText.FindString(text), "0"))
}

// stateOf is equal before and after a write that changed nothing.
func stateOf(o *store.Object) string {
	unseen := o.Hidden.Child(hiddenSent).Clone()
	maps.DeleteFunc(unseen, func(name string, _ any) bool {
		return name == "metadata" || name == "amount" || slices.Contains(resources[o.Kind].Takes, name)
	})
	return fields.JSON([]fields.Map{o.Fields, unseen})
}

// listOf is a whole list inside an object.
func listOf(url string, data []any) fields.Map {
	return fields.Map{"object": "list", "data": append([]any{}, data...), "has_more": false, "total_count": int64(len(data)), "url": url}
}

// pick returns some fields of an object, without those that are null.
func pick(f fields.Map, names ...string) fields.Map {
	picked := fields.Map{}
	for _, name := range names {
		if f.Has(name) {
			picked[name] = f[name]
		}
	}
	return picked.Clone()
}
