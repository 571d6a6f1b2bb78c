package stripe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func createTransfer(c *call) (*store.Object, *provider.Refusal) {
	if _, refused := c.find(accountV1Object, c.sent.Text("destination"), "destination"); refused != nil {
		return nil, refused
	}
	if source := c.sent.Text("source_transaction"); c.get(intentObject, source) != nil {
		return nil, provider.Invalidf("No such charge: '%s'. That is a payment intent: name its latest_charge.", source).
			Coded("resource_missing", "source_transaction")
	}
	if refused := c.checkSourceAmount(); refused != nil {
		return nil, refused
	}
	transfer := c.add(transferObject, "", c.sent)
	setMoney(transfer, c.sent)
	transfer.Fields["reversals"] = listOf("/v1/transfers/"+transfer.ID+"/reversals", nil)
	c.count(transfer, history.Effect{Amount: transfer.Fields.Number("amount")})
	c.emit("transfer.created", transfer)
	return transfer, nil
}

// checkSourceAmount keeps the transfers from one charge within its amount. The fake has no exchange rates, so it sets
// no limit in another currency. The refusal has the phrases that clients look for.
func (c *call) checkSourceAmount() *provider.Refusal {
	charge := c.get(chargeObject, c.sent.Text("source_transaction"))
	if charge == nil || !strings.EqualFold(charge.Fields.Text("currency"), c.sent.Text("currency")) {
		return nil
	}
	whole, taken := cmp.Or(charge.Fields.Number("amount_captured"), charge.Fields.Number("amount")), int64(0)
	for _, earlier := range c.whereField(transferObject, "source_transaction", charge.ID) {
		taken += earlier.Fields.Number("amount") - earlier.Fields.Number("amount_reversed")
	}
	if c.sent.Number("amount") <= whole-taken {
		return nil
	}
	refused := provider.Invalidf("The transfers from %s must not exceed the source amount of %d.", charge.ID, whole).Coded("", "amount")
	if taken > 0 {
		refused.Message += fmt.Sprintf(" There is already a transfer using this source, and %d is left.", whole-taken)
	}
	return refused
}

func reverseTransfer(c *call) (*store.Object, *provider.Refusal) {
	transfer, refused := c.find(transferObject, c.id, "id")
	if refused != nil {
		return nil, refused
	}
	f := transfer.Fields
	left := f.Number("amount") - f.Number("amount_reversed")
	amount := cmp.Or(c.sent.Number("amount"), left)
	if left == 0 || amount > left {
		return nil, provider.Invalidf("Only %d of the transfer %s is left to reverse.", left, transfer.ID).Coded("", "amount")
	}
	reversal := c.build(reversalObject, "", c.sent)
	reversal.Fields.Merge(fields.Map{"amount": amount, "currency": f["currency"], "transfer": transfer.ID})
	f["amount_reversed"], f["reversed"] = f.Number("amount_reversed")+amount, amount == left
	f["reversals"] = listOf(f.Text("reversals.url"), append([]any{reversal.Fields}, f.Items("reversals.data")...))
	c.count(reversal, history.Effect{Parent: transfer.ID, Amount: amount})
	c.emit("transfer.reversed", transfer)
	return reversal, nil
}

func reversalsOf(transfer *store.Object) []fields.Map {
	return transfer.Fields.Members("reversals.data")
}

// ownAccount is the account that the request is made as.
func ownAccount(c *call) (*store.Object, *provider.Refusal) {
	id := cmp.Or(c.account, "acct_retrydrill")
	return cmp.Or(c.store.Find(accountV1Object, id), c.assume(accountV1Object, id)), nil
}

// openingBalance is in cents, and lets a target that looks before it transfers go ahead.
const openingBalance = 100_000_000

// readBalance adds the trial's own charges, refunds, transfers and payouts to the opening balance. Nothing is pending, and there are no fees.
func readBalance(s *store.Store, r *provider.Request) (provider.Reply, *provider.Refusal) {
	c, sums := newCall(s, r), map[string]int64{"usd": openingBalance}
	if refused := checkKnown(c.sent, nil); refused != nil {
		return provider.Reply{}, refused
	}
	for _, o := range s.Everything() {
		f, currency := o.Fields, o.Fields.Text("currency")
		switch transferred := f.Number("amount") - f.Number("amount_reversed"); {
		case o.Background:
		case o.Kind == chargeObject && c.sees(o):
			sums[currency] += f.Number("amount_captured") - f.Number("amount_refunded")
		case o.Kind == payoutObject && c.sees(o) && f.Text("status") != "canceled":
			sums[currency] -= f.Number("amount")
		case o.Kind == transferObject && c.sees(o):
			sums[currency] -= transferred
		case o.Kind == transferObject && f.Text("destination") == c.account:
			sums[currency] += transferred
		}
	}
	var available, pending []any
	for _, currency := range slices.Sorted(maps.Keys(sums)) {
		available = append(available, fields.Map{"amount": sums[currency], "currency": currency, "source_types": fields.Map{"card": sums[currency]}})
		pending = append(pending, fields.Map{"amount": int64(0), "currency": currency, "source_types": fields.Map{"card": int64(0)}})
	}
	return reply(fields.Map{"object": "balance", "livemode": false, "available": available, "pending": pending}), nil
}
