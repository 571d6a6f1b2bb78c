package trial

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// addOperation makes an operation that resembles an earlier one, which the first needs not.
func (d *driver) addOperation(likeness plan.Likeness, like int) {
	d.record.Write(func(h *history.History, _ history.Moment) {
		op := history.Operation{N: len(h.Operations) + 1, ID: "op-" + d.token(10), Tenant: "tenant-" + d.token(6), Params: d.params(h)}
		if op.N > 1 {
			model := h.Operation(like)
			if likeness == plan.SameID || likeness == plan.SameBoth {
				op.ID = model.ID
			} else {
				op.Tenant = model.Tenant
			}
			if likeness == plan.SameParams || likeness == plan.SameBoth {
				op.Params = model.Params
			}
		}
		h.Operations = append(h.Operations, op)
	})
}

// params are unlike anything else in a request, so that they show whose it is.
// They hold nothing that a shell or a form would mangle.
func (d *driver) params(h *history.History) history.Params {
	return history.Params{
		Amount: d.amount(h), Text: d.text(), Name: "Customer-" + d.token(8), Email: d.token(10) + "@example.com",
		Phone: fmt.Sprintf("1555%07d", d.random.IntN(10_000_000)),
	}
}

func (d *driver) text() string { return "Order-" + d.token(10) }

// amount is not a year, a round number that a script may hold, or another amount in the trial.
func (d *driver) amount(h *history.History) int {
	for {
		amount := 3000 + d.random.IntN(7000)
		if amount%10 != 0 && amount%100 != 99 && !slices.ContainsFunc(h.Operations, func(op history.Operation) bool {
			return op.Params.Amount == amount || op.Changed.Amount == amount
		}) {
			return amount
		}
	}
}

func (d *driver) token(length int) string {
	const letters = "bcdfghjkmnpqrstvwxz23456789"
	token := make([]byte, length)
	for i := range token {
		token[i] = letters[d.random.IntN(len(letters))]
	}
	return string(token)
}

// changedParams returns what a delivery with changed parameters carries, and draws that the first time.
func (d *driver) changedParams(n int) history.Params {
	d.record.Write(func(h *history.History, _ history.Moment) {
		if op := h.Operation(n); op.Changed == (history.Params{}) {
			changed := op.Params
			changed.Amount, changed.Text = d.amount(h), d.text()
			op.Changed = changed
		}
	})
	return d.operation(n).Changed
}

func (d *driver) operation(n int) history.Operation {
	return history.Ask(d.record, func(h *history.History) history.Operation { return *h.Operation(n) })
}

// delivered lists the operations that have been handed to the target.
func (d *driver) delivered() []int {
	return history.Ask(d.record, func(h *history.History) (ns []int) {
		for _, delivery := range h.Deliveries {
			if !slices.Contains(ns, delivery.Operation) {
				ns = append(ns, delivery.Operation)
			}
		}
		return ns
	})
}
