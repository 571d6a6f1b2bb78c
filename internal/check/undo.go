package check

import (
	"slices"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/history"
)

// findUndone returns when each effect was taken back whole. An undoing effect that the operation
// itself calls for, as in "pay, then refund", takes nothing away from it.
func (a *account) findUndone() map[int]history.Moment {
	undoneAt, returned := map[int]history.Moment{}, map[int]float64{}
	for _, expected := range a.h.Setting.Expect {
		if expected.Undoes == "" {
			continue
		}
		standing, undoing := a.made(expected.Undoes, history.Moment{}), a.made(expected.Kind, history.Moment{})
		for _, undo := range undoing[min(expected.Min, len(undoing)):] {
			e := a.target(undo, standing)
			if e == nil || undoneAt[e.N].Happened() {
				continue
			}
			whole, wholeKnown := a.amount(e)
			part, partKnown := a.amount(undo)
			if returned[e.N] += part; !wholeKnown || !partKnown || returned[e.N] > whole-rounding {
				undoneAt[e.N] = undo.At
				standing = slices.DeleteFunc(standing, func(other *history.Effect) bool { return other == e })
			}
		}
	}
	return undoneAt
}

// target returns the effect that an undoing effect acts on, else one that its parameters name,
// else the latest before it that still stands.
func (a *account) target(undo *history.Effect, standing []*history.Effect) *history.Effect {
	earlier, _ := slices.BinarySearchFunc(standing, undo.N, func(e *history.Effect, n int) int { return e.N - n })
	named := undo.Parent
	if named == "" {
		named = paramText(a.h.Request(undo.Request).Params)
	}
	for _, e := range slices.Backward(standing[:earlier]) {
		if names(named, e) {
			return e
		}
	}
	// One that names an effect that is gone already takes back no other.
	if undo.Parent != "" || earlier == 0 || slices.ContainsFunc(a.effects, func(e *history.Effect) bool {
		return e.Kind == standing[0].Kind && names(named, e)
	}) {
		return nil
	}
	return standing[earlier-1]
}

func (a *account) amount(e *history.Effect) (float64, bool) {
	amount, err := strconv.ParseFloat(a.h.Request(e.Request).Params["amount"], 64)
	return amount, err == nil
}
