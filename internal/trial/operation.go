package trial

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// addOperation makes an operation that resembles an earlier one, which the first needs not.
func (t *Trial) addOperation(likeness plan.Likeness, like int) {
	t.locked(func() {
		op := history.Operation{N: len(t.history.Operations) + 1, ID: "op-" + t.token(10), Tenant: "tenant-" + t.token(6), Params: t.params()}
		if op.N > 1 {
			model := t.history.Operation(like)
			if likeness == plan.SameID || likeness == plan.SameBoth {
				op.ID = model.ID
			} else {
				op.Tenant = model.Tenant
			}
			if likeness == plan.SameParams || likeness == plan.SameBoth {
				op.Params = model.Params
			}
		}
		t.history.Operations = append(t.history.Operations, op)
	})
}

// params are unlike anything else in a request, so that they show whose it is.
// They hold nothing that a shell or a form would mangle.
func (t *Trial) params() history.Params {
	return history.Params{
		Amount: t.amount(), Text: t.text(), Name: "Customer-" + t.token(8), Email: t.token(10) + "@example.com",
		Phone: fmt.Sprintf("1555%07d", t.random.IntN(10_000_000)),
	}
}

func (t *Trial) text() string { return "Order-" + t.token(10) }

// amount is not a year, a round number that a script may hold, or another amount in the trial.
func (t *Trial) amount() int {
	for {
		amount := 3000 + t.random.IntN(7000)
		if amount%10 != 0 && amount%100 != 99 && !slices.ContainsFunc(t.history.Operations, func(op history.Operation) bool {
			return op.Params.Amount == amount || op.Changed.Amount == amount
		}) {
			return amount
		}
	}
}

func (t *Trial) token(length int) string {
	const letters = "bcdfghjkmnpqrstvwxz23456789"
	token := make([]byte, length)
	for i := range token {
		token[i] = letters[t.random.IntN(len(letters))]
	}
	return string(token)
}

// changedParams needs the lock.
func (t *Trial) changedParams(op *history.Operation) history.Params {
	if op.Changed == (history.Params{}) {
		changed := op.Params
		changed.Amount, changed.Text = t.amount(), t.text()
		op.Changed = changed
	}
	return op.Changed
}

// NextOperation returns the number of an operation that is like the one with that number, or like none if that is 0.
func (t *Trial) NextOperation(likeness plan.Likeness, like int) int {
	if t.handedOut {
		t.Do(plan.Step{Add: likeness, Operation: like})
	}
	t.handedOut = true
	return view(t, func() int { return len(t.history.Operations) })
}

// Operation returns the operation with that number.
func (t *Trial) Operation(n int) history.Operation {
	return view(t, func() history.Operation { return *t.history.Operation(n) })
}

// delivered lists the operations that have been handed to the target.
func (t *Trial) delivered() []int {
	return view(t, func() (ns []int) {
		for _, d := range t.history.Deliveries {
			if !slices.Contains(ns, d.Operation) {
				ns = append(ns, d.Operation)
			}
		}
		return ns
	})
}
