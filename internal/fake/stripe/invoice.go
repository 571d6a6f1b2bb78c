package stripe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// newInvoice makes a draft. It names its subscription both where older versions of the API do and where newer ones do.
func (c *call) newInvoice(id string, sent fields.Map, lines []any) *store.Object {
	invoice := c.add(invoiceObject, id, sent)
	f := invoice.Fields
	f["period_start"], f["period_end"] = c.now(), c.now()
	if sent.Has("days_until_due") {
		f["due_date"] = c.now() + sent.Number("days_until_due")*24*60*60
	}
	if customer := c.get(customerObject, f.Text("customer")); customer != nil {
		f["customer_email"], f["customer_name"] = customer.Fields["email"], customer.Fields["name"]
	}
	if subscription := c.get(subscriptionObject, f.Text("subscription")); subscription != nil {
		details := fields.Map{"subscription": subscription.ID, "metadata": subscription.Fields["metadata"]}
		f.Merge(fields.Map{"subscription_details": details, "parent": fields.Map{"type": "subscription_details", "subscription_details": details}})
	}
	setLines(invoice, lines)
	return invoice
}

func setLines(invoice *store.Object, lines []any) {
	f, sum := invoice.Fields, int64(0)
	f["lines"] = listOf("/v1/invoices/"+invoice.ID+"/lines", lines)
	for _, l := range invoiceLinesOf(invoice) {
		l["invoice"], f["currency"] = invoice.ID, l["currency"]
		sum += l.Number("amount")
	}
	f.Merge(fields.Map{
		"subtotal": sum, "subtotal_excluding_tax": sum, "total": sum, "total_excluding_tax": sum, "amount_due": max(sum, 0), "amount_remaining": max(sum, 0),
	})
}

func invoiceLinesOf(invoice *store.Object) []fields.Map { return invoice.Fields.Members("lines.data") }

// priced has the fields by which an invoice item or a line tells its price, in older and newer versions of the API.
func (c *call) priced(l line) fields.Map {
	f := fields.Map{"amount": l.amount(), "currency": l.price["currency"], "quantity": l.quantity, "period": fields.Map{"start": c.now(), "end": c.now()}}
	if l.price.Has("id") {
		f["price"], f["pricing"] = l.price, fields.Map{
			"type": "price_details", "unit_amount_decimal": l.price["unit_amount_decimal"],
			"price_details": fields.Map{"price": l.price["id"], "product": l.price["product"]},
		}
	}
	return f
}

// invoiceLines bills lines, which may be a subscription's.
func (c *call) invoiceLines(lines []line, subscription *store.Object) (billed []any) {
	for _, l := range lines {
		f := c.build("line_item", "", nil).Fields.Overlaid(c.priced(l))
		f["description"], f["type"] = c.describe(l), invoiceItemObject
		if subscription != nil && l.recurring() {
			f.Merge(fields.Map{
				"type": subscriptionObject, "subscription": subscription.ID, "metadata": subscription.Fields["metadata"],
				"period": fields.Map{"end": subscription.Fields["current_period_end"]},
				"parent": fields.Map{"type": "subscription_item_details", "subscription_item_details": fields.Map{"subscription": subscription.ID}},
			})
		}
		billed = append(billed, f)
	}
	return billed
}

func (c *call) addItem(invoice, item *store.Object) {
	item.Fields["invoice"] = invoice.ID
	f := c.build("line_item", "", nil).Fields.Overlaid(pick(item.Fields, "amount", "currency", "description", "metadata", "period", "price", "pricing", "quantity"))
	f["type"], f["invoice_item"] = invoiceItemObject, item.ID
	f["parent"] = fields.Map{"type": "invoice_item_details", "invoice_item_details": fields.Map{"invoice_item": item.ID}}
	setLines(invoice, append(invoice.Fields.Items("lines.data"), f))
}

func (c *call) addPending(invoice *store.Object) {
	for _, item := range slices.Backward(c.whereField(invoiceItemObject, "customer", invoice.Fields.Text("customer"))) {
		if !item.Fields.Has("invoice") {
			c.addItem(invoice, item)
		}
	}
}

// createInvoiceItem counts as an update, of the invoice or of what the customer owes.
func createInvoiceItem(c *call) (*store.Object, *provider.Refusal) {
	var invoice *store.Object
	if c.sent.Has("invoice") {
		var refused *provider.Refusal
		if invoice, refused = c.draft(c.sent.Text("invoice"), "invoice"); refused != nil {
			return nil, refused
		}
	}
	l, refused := c.itemLine(c.sent)
	if refused != nil {
		return nil, refused
	}
	item := c.add(invoiceItemObject, "", c.sent)
	item.Fields.Merge(c.priced(l))
	item.Fields["date"] = c.now()
	if invoice != nil {
		c.addItem(invoice, item)
	}
	c.count(item, history.Effect{Update: true, Parent: cmp.Or(c.sent.Text("invoice"), c.sent.Text("customer"))})
	c.emit("invoiceitem.created", item)
	return item, nil
}

// itemLine reads an invoice item's amount, which may be negative, or else its price.
func (c *call) itemLine(item fields.Map) (line, *provider.Refusal) {
	sent := withUnitAmount(item)
	name := "amount"
	if !sent.Has(name) {
		name = "unit_amount"
	}
	if sent.Has(name) {
		price := fields.Map{"unit_amount": sent.Number(name), "currency": strings.ToLower(cmp.Or(sent.Text("currency"), "usd"))}
		return line{price: price, quantity: cmp.Or(sent.Number("quantity"), 1)}, cmp.Or(checkRange(sent, name, -largestAmount), checkRange(sent, "quantity", 0))
	}
	lines, refused := c.readLines("invoiceitem", []fields.Map{sent}, false)
	if refused != nil {
		return line{}, refused
	}
	return lines[0], nil
}

func deleteInvoiceItem(c *call) (*store.Object, *provider.Refusal) {
	if item := c.get(invoiceItemObject, c.id); item != nil && item.Fields.Has("invoice") {
		invoice, refused := c.draft(item.Fields.Text("invoice"), "invoice")
		if refused != nil {
			return nil, refused
		}
		setLines(invoice, slices.DeleteFunc(invoice.Fields.Items("lines.data"), func(l any) bool {
			f, _ := fields.AsMap(l)
			return f.Text("invoice_item") == item.ID
		}))
	}
	return resources[invoiceItemObject].delete(c)
}

func (c *call) draft(id, param string) (*store.Object, *provider.Refusal) {
	invoice, refused := c.find(invoiceObject, id, param)
	if refused == nil && invoice.Fields.Text("status") != "draft" {
		return nil, provider.Invalidf("The invoice %s is already finalized, and only a draft can be changed.", id).Coded("invoice_not_editable", "")
	}
	return invoice, refused
}

func (c *call) nextNumber() string {
	for n := 1; ; n++ {
		if number := fmt.Sprintf("DRILL-%04d", n); len(c.whereField(invoiceObject, "number", number)) == 0 {
			return number
		}
	}
}

// checkNumber refuses a number that an invoice other than the path's has.
func (c *call) checkNumber() *provider.Refusal {
	number := c.sent.Text("number")
	for _, holder := range c.whereField(invoiceObject, "number", number) {
		if number != "" && holder.ID != c.id {
			return provider.Invalidf("The invoice number %s is already set on another invoice, %s.", number, holder.ID).Coded("", "number")
		}
	}
	return nil
}

func updateInvoice(c *call) (*store.Object, *provider.Refusal) {
	if c.sent.Has("number") {
		_, refused := c.draft(c.id, "id")
		if refused := cmp.Or(refused, c.checkNumber()); refused != nil {
			return nil, refused
		}
	}
	return resources[invoiceObject].update(c)
}

func createInvoice(c *call) (*store.Object, *provider.Refusal) {
	if refused := c.checkNumber(); refused != nil {
		return nil, refused
	}
	// Before this version, pending items were included unless the request said otherwise.
	const excludesPending = "2022-08-01"
	invoice, behaviour := c.newInvoice("", c.sent, nil), c.sent.Text("pending_invoice_items_behavior")
	if strings.HasPrefix(behaviour, "include") || (behaviour == "" && c.version < excludesPending) {
		c.addPending(invoice)
	}
	c.count(invoice, history.Effect{})
	c.emit("invoice.created", invoice)
	return invoice, nil
}

func deleteInvoice(c *call) (*store.Object, *provider.Refusal) {
	if _, refused := c.draft(c.id, "id"); refused != nil {
		return nil, refused
	}
	return resources[invoiceObject].delete(c)
}

// invoicePayments is where newer versions of the API name an invoice's intent.
func invoicePayments(invoice *store.Object) []fields.Map {
	f := invoice.Fields
	if !f.Has("payment_intent") {
		return nil
	}
	status, paid := "open", any(nil)
	switch {
	case f.Flag("paid") && f.Number("amount_paid") > 0 && !f.Flag("paid_out_of_band"):
		status, paid = "paid", f["amount_paid"]
	case f.Flag("paid") || f.Text("status") == "void":
		status = "canceled"
	}
	return []fields.Map{pick(f, "created", "currency", "livemode").Overlaid(fields.Map{
		"id": "inpay_" + strings.TrimPrefix(invoice.ID, "in_"), "object": invoicePaymentObject, "invoice": invoice.ID, "is_default": true,
		"amount_paid": paid, "amount_requested": f["amount_due"], "payment": fields.Map{"type": intentObject, intentObject: f["payment_intent"]},
		"status": status, "status_transitions": fields.Map{"canceled_at": f.At("status_transitions.voided_at"), "paid_at": f.At("status_transitions.paid_at")},
	})}
}

func retrieveInvoicePayment(c *call) (*store.Object, *provider.Refusal) {
	return c.findInside(invoiceObject, invoicePaymentObject, invoicePayments)
}
