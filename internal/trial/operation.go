package trial

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/draw"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// addOperation makes an operation that resembles an earlier one, which the first needs not.
// It has new ids, and the first of the run's parameter sets that the trial has not used.
func (d *driver) addOperation(likeness plan.Likeness, like int) {
	d.record.Write(func(h *history.History, _ history.Moment) {
		op := draw.Operation(d.random, d.run.sets.Params(len(setsOf(h))))
		op.N = len(h.Operations) + 1
		if given := d.try.operation; op.N == 1 {
			op.ID, op.Tenant, op.Params = cmp.Or(given.ID, op.ID), cmp.Or(given.Tenant, op.Tenant), cmp.Or(given.Params, op.Params)
		} else {
			op = resembling(op, *h.Operation(like), likeness)
		}
		h.Operations = append(h.Operations, op)
	})
}

func resembling(op, model history.Operation, likeness plan.Likeness) history.Operation {
	if likeness == plan.SameID || likeness == plan.SameBoth {
		op.ID = model.ID
	} else {
		op.Tenant = model.Tenant
	}
	if likeness == plan.SameParams || likeness == plan.SameBoth {
		op.Params = model.Params
	}
	return op
}

// setsOf lists the parameter sets that a trial has used, which are the run's first so many.
func setsOf(h *history.History) []history.Params {
	var sets []history.Params
	for _, op := range h.Operations {
		if !slices.Contains(sets, op.Params) {
			sets = append(sets, op.Params)
		}
	}
	return sets
}

// stranger returns an operation that is never delivered.
func (d *driver) stranger() history.Operation { return draw.Operation(d.random, history.Params{}) }

func (d *driver) token(length int) string { return draw.Token(d.random, length) }

// changedParams returns what a delivery with changed parameters carries, and records that with the operation.
func (d *driver) changedParams(n int) history.Params {
	d.record.Write(func(h *history.History, _ history.Moment) {
		op := h.Operation(n)
		op.Changed = d.run.sets.Changed(slices.Index(setsOf(h), op.Params))
	})
	return d.operation(n).Changed
}

// revised reports whether what a caller would deliver again is the operation's revision.
func (d *driver) revised(n int) bool {
	return d.config.Target.Revises() && d.shows(func(h *history.History) bool {
		for _, delivery := range slices.Backward(h.Deliveries) {
			if delivery.Operation == n {
				return delivery.Changed
			}
		}
		return false
	})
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
