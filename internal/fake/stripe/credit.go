package stripe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func checkCreditNote(r *provider.Request) *provider.Refusal {
	if r.Fields.Has("amount") == r.Fields.Has("lines") {
		return provider.Invalidf("A credit note needs either `amount` or `lines`.").Coded("", "amount")
	}
	return cmp.Or(checkRange(r.Fields, "amount", 1), checkRange(r.Fields, "refund_amount", 0),
		checkRange(r.Fields, "credit_amount", 0), checkRange(r.Fields, "out_of_band_amount", 0))
}

// creditLines reads what a credit note is for. A plain amount is one line.
func (c *call) creditLines(invoice *store.Object) (lines []any, sum int64, refused *provider.Refusal) {
	asked := c.sent.Members("lines")
	if c.sent.Has("amount") {
		asked = []fields.Map{{"type": "custom_line_item", "unit_amount": c.sent["amount"]}}
	}
	billed := invoiceLinesOf(invoice)
	for _, sent := range asked {
		if refused := cmp.Or(checkRange(sent, "amount", 1), checkRange(sent, "unit_amount", 1), checkRange(sent, "quantity", 1)); refused != nil {
			return nil, 0, refused
		}
		unit, quantity := sent.Number("unit_amount"), cmp.Or(sent.Number("quantity"), 1)
		if id := sent.Text("invoice_line_item"); id != "" {
			at := slices.IndexFunc(billed, func(l fields.Map) bool { return l.Text("id") == id })
			if at < 0 {
				return nil, 0, provider.Invalidf("The invoice %s has no line %s.", invoice.ID, id).Coded("resource_missing", "lines")
			}
			unit = billed[at].Number("amount") / max(billed[at].Number("quantity"), 1)
		}
		amount := cmp.Or(sent.Number("amount"), unit*quantity)
		lines = append(lines, c.build(creditLineObject, "", sent).Fields.Overlaid(fields.Map{"amount": amount, "quantity": quantity}))
		sum += amount
	}
	return lines, sum, nil
}

// checkCredit keeps the notes on an invoice within its total. What has been paid must go back in one of three ways.
func (c *call) checkCredit(invoice fields.Map, amount int64) *provider.Refusal {
	left := invoice.Number("total") - invoice.Number("pre_payment_credit_notes_amount") - invoice.Number("post_payment_credit_notes_amount")
	returned := c.sent.Number("refund_amount") + c.sent.Number("credit_amount") + c.sent.Number("out_of_band_amount")
	switch status := invoice.Text("status"); {
	case status == "draft" || status == "void":
		return provider.Invalidf("An invoice with a status of %s takes no credit note.", status).Coded("", "invoice")
	case amount < 1 || amount > left:
		return provider.Invalidf("The credit note is for %d, and %d of the invoice is left to credit.", amount, left).Coded("", "amount")
	case status == "paid" && returned != amount:
		return provider.Invalidf("On a paid invoice, refund_amount, credit_amount and out_of_band_amount must add up to the note's %d.", amount)
	case status != "paid" && returned != 0:
		return provider.Invalidf("The invoice is not paid, so there is nothing to refund or to credit to the customer.")
	}
	return nil
}

func createCreditNote(c *call) (*store.Object, *provider.Refusal) {
	invoice, refused := c.find(invoiceObject, c.sent.Text("invoice"), "invoice")
	if refused != nil {
		return nil, refused
	}
	lines, amount, refused := c.creditLines(invoice)
	if refused := cmp.Or(refused, c.checkCredit(invoice.Fields, amount)); refused != nil {
		return nil, refused
	}
	note := c.build(creditNoteObject, "", c.sent)
	note.Fields.Merge(pick(invoice.Fields, "currency", "customer").Overlaid(fields.Map{
		"amount": amount, "subtotal": amount, "subtotal_excluding_tax": amount, "total": amount, "total_excluding_tax": amount,
		"number": fmt.Sprintf("%s-CN-%02d", invoice.Fields.Text("number"), len(c.whereField(creditNoteObject, "invoice", invoice.ID))+1),
		"lines":  listOf("/v1/credit_notes/"+note.ID+"/lines", lines), "pdf": "https://pay.stripe.com/credit_notes/" + note.ID + "/pdf",
	}))
	c.count(note, history.Effect{Parent: invoice.ID, Amount: amount})
	if !invoice.Fields.Flag("paid") {
		note.Fields["pre_payment_amount"] = amount
		c.lowerAmountDue(invoice, amount)
	} else if refused := c.returnPaid(invoice, note); refused != nil {
		return nil, refused
	}
	c.effects[0].Object = c.keep(note)
	c.emit("credit_note.created", note)
	return note, nil
}

// lowerAmountDue credits an open invoice, which is paid once nothing is left. A negative amount takes a credit back.
func (c *call) lowerAmountDue(invoice *store.Object, by int64) {
	f := invoice.Fields
	due := f.Number("amount_due") - by
	f.Merge(fields.Map{"amount_due": due, "amount_remaining": due, "pre_payment_credit_notes_amount": f.Number("pre_payment_credit_notes_amount") + by})
	intent := c.openIntentOf(invoice)
	switch {
	case intent != nil && due > 0:
		intent.Fields["amount"] = due
	case intent != nil:
		c.cancel(intent, "void_invoice")
	}
	if due == 0 {
		c.markPaid(invoice)
	}
}

// returnPaid gives back what a note credits on a paid invoice. It changes nothing if the refund is refused.
func (c *call) returnPaid(invoice, note *store.Object) *provider.Refusal {
	f := invoice.Fields
	if amount := c.sent.Number("refund_amount"); amount > 0 {
		refund, refused := c.refund(fields.Map{"amount": amount, intentObject: f[intentObject]})
		if refused != nil {
			return refused
		}
		note.Fields["refund"], note.Fields["refunds"] = refund.ID, []any{fields.Map{"amount_refunded": amount, "refund": refund.ID, "type": "refund"}}
	}
	if customer, amount := c.get(customerObject, f.Text("customer")), c.sent.Number("credit_amount"); customer != nil && amount > 0 {
		entry := c.adjustBalance(customer, -amount, f.Text("currency"), nil)
		entry.Fields["type"], entry.Fields["credit_note"], note.Fields["customer_balance_transaction"] = creditNoteObject, note.ID, entry.ID
	}
	note.Fields["type"], note.Fields["post_payment_amount"] = "post_payment", note.Fields["amount"]
	f["post_payment_credit_notes_amount"] = f.Number("post_payment_credit_notes_amount") + note.Fields.Number("amount")
	return nil
}

func voidCreditNote(c *call) (*store.Object, *provider.Refusal) {
	note, refused := c.findIn(creditNoteObject, "voided", "issued")
	if refused != nil {
		return nil, refused
	}
	invoice := c.get(invoiceObject, note.Fields.Text("invoice"))
	if invoice == nil || invoice.Fields.Text("status") != "open" {
		return nil, provider.Invalidf("A credit note can be voided only while its invoice is open.")
	}
	note.Fields["status"], note.Fields["voided_at"] = "void", c.now()
	c.count(note, history.Effect{Update: true})
	c.lowerAmountDue(invoice, -note.Fields.Number("amount"))
	c.emit("credit_note.voided", note)
	return note, nil
}

func creditLinesOf(note *store.Object) []fields.Map { return note.Fields.Members("lines.data") }
