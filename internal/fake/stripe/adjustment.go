package stripe

import (
	"cmp"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func checkAdjustment(r *provider.Request) *provider.Refusal {
	return cmp.Or(needs("amount", "currency")(r), checkCurrency(r.Fields), checkRange(r.Fields, "amount", -largestAmount))
}

// pathCustomer finds the customer that the path names. One from the target's own records is assumed.
func (c *call) pathCustomer() (*store.Object, *provider.Refusal) {
	c.assumeCustomer(c.customer)
	return c.find(customerObject, c.customer, "id")
}

// adjustBalance changes what a customer owes. A negative amount is a credit.
func (c *call) adjustBalance(customer *store.Object, amount int64, currency string, sent fields.Map) *store.Object {
	before := customer.Fields.Clone()
	customer.Fields["balance"] = customer.Fields.Number("balance") + amount
	entry := c.add(adjustmentObject, "", sent)
	entry.Fields.Merge(fields.Map{"amount": amount, "currency": currency, "customer": customer.ID, "ending_balance": customer.Fields["balance"]})
	c.emitUpdate("customer.updated", customer, before)
	return entry
}

func createAdjustment(c *call) (*store.Object, *provider.Refusal) {
	customer, refused := c.pathCustomer()
	if refused != nil {
		return nil, refused
	}
	amount := c.sent.Number("amount")
	entry := c.adjustBalance(customer, amount, strings.ToLower(c.sent.Text("currency")), c.sent)
	c.count(entry, history.Effect{Amount: max(amount, -amount)})
	return entry, nil
}
