package stripe

import (
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/history"
)

func createPayout(c *call) (*store.Object, *provider.Refusal) {
	payout := c.add(payoutObject, "", c.sent)
	setMoney(payout, c.sent)
	payout.Fields["arrival_date"] = c.store.Now().AddDate(0, 0, 1).Unix()
	c.count(payout, history.Effect{Amount: payout.Fields.Number("amount")})
	c.emit("payout.created", payout)
	return payout, nil
}

func cancelPayout(c *call) (*store.Object, *provider.Refusal) {
	payout, refused := c.findIn(payoutObject, "canceled", "pending")
	if refused != nil {
		return nil, refused
	}
	payout.Fields["status"] = "canceled"
	c.count(payout, history.Effect{Update: true})
	c.emit("payout.canceled", payout)
	return payout, nil
}
