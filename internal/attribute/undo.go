package check

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// rounding is how far apart two amounts may be and still be the same.
const rounding = 0.001

// findUndone returns when each effect was taken back whole. An undoing effect that the operation
// itself calls for, as in "pay, then refund", takes nothing away from it.
func (a *account) findUndone() map[int]history.Moment {
	undoneAt := map[int]history.Moment{}
	// returned adds up the numbers of the undoing effects, by the number of the effect that they act on and by field.
	returned := map[int]map[string]float64{}
	for _, expected := range a.expect {
		if expected.Undoes == "" {
			continue
		}
		standing, undoing := a.made(expected.Undoes, end), a.made(expected.Kind, end)
		for _, undo := range undoing[min(expected.Min, len(undoing)):] {
			e := a.undoneBy(undo, standing)
			if e == nil || undoneAt[e.N].Happened() {
				continue
			}
			if returned[e.N] == nil {
				returned[e.N] = map[string]float64{}
			}
			stated := a.amountsOfUndo(undo, e)
			for name, amount := range stated {
				returned[e.N][name] += amount
			}
			if len(stated) == 0 || covers(returned[e.N], a.amountsOf(e)) {
				undoneAt[e.N] = undo.At
				standing = slices.DeleteFunc(standing, func(other *history.Effect) bool { return other == e })
			}
		}
	}
	return undoneAt
}

// undoneBy returns the effect that an undoing effect acts on, else one that its parameters name,
// else the latest before it that still stands.
func (a *account) undoneBy(undo *history.Effect, standing []*history.Effect) *history.Effect {
	earlier, _ := slices.BinarySearchFunc(standing, undo.N, func(e *history.Effect, n int) int { return e.N - n })
	named := undo.Parent
	if named == "" {
		named = paramText(a.h.ParamsOf(undo))
	}
	for _, e := range slices.Backward(standing[:earlier]) {
		if names(named, e) {
			return e
		}
	}
	if undo.Parent != "" || earlier == 0 {
		return nil
	}
	// One that names an effect that is gone already takes back no other.
	kind := standing[0].Kind
	if slices.ContainsFunc(a.effects, func(e *history.Effect) bool { return e.Kind == kind && names(named, e) }) {
		return nil
	}
	return standing[earlier-1]
}

// amountsOf returns an effect's numbers that follow the operation, by field. Where there are none,
// as with a fixed price, it returns those that are as in the clean run.
func (a *account) amountsOf(e *history.Effect) map[string]float64 {
	params, r := a.h.ParamsOf(e), a.h.Request(e.Request)
	amounts := numericFields(params)
	following := maps.Clone(amounts)
	maps.DeleteFunc(following, func(name string, _ float64) bool {
		return !slices.ContainsFunc(a.compare(e).parts, func(part int) bool {
			return slices.ContainsFunc(a.set.Effects[part].Follows, func(f history.Field) bool { return f.Name == name && f.Number != "" })
		})
	})
	if len(following) > 0 {
		return following
	}
	maps.DeleteFunc(amounts, func(name string, _ float64) bool {
		return r.Write == 0 || canonical(a.h.Setting.Writes[r.Write-1].Params[name]) != canonical(params[name])
	})
	return amounts
}

// amountsOfUndo returns the numbers by which an undoing effect says how much of an effect it takes back. Those are
// the ones in the fields of the effect's own amounts. Without such a field, any number may be one, unless it names
// the effect, is in a field that the effect has too, or is more than could be returned. With none, it takes back all.
func (a *account) amountsOfUndo(undo, e *history.Effect) map[string]float64 {
	params, whole := a.h.ParamsOf(undo), a.amountsOf(e)
	sameField, otherField := map[string]float64{}, map[string]float64{}
	for name, number := range numericFields(params) {
		_, effectHasIt := a.h.ParamsOf(e)[name]
		if own := fieldLike(name, whole); own != "" {
			sameField[own] = number
		} else if !effectHasIt && !names(params[name], e) && number > 0 && number < largest(whole)+rounding {
			otherField[name] = number
		}
	}
	if len(sameField) > 0 {
		return sameField
	}
	return otherField
}

// covers reports whether what was returned comes to the whole: in every field that both have or, if there is none, in any.
func covers(returned, whole map[string]float64) bool {
	shared := false
	for name, amount := range whole {
		if sum, stated := returned[name]; stated && sum < amount-rounding {
			return false
		} else if stated {
			shared = true
		}
	}
	for _, sum := range returned {
		for _, amount := range whole {
			// One side may count in cents and the other not.
			shared = shared || math.Abs(sum-amount) < rounding || math.Abs(100*sum-amount) < rounding
		}
	}
	return shared
}

// fieldLike returns the field among some whose dotted name is the given one, or ends as that does.
func fieldLike(name string, fields map[string]float64) string {
	if _, found := fields[name]; found {
		return name
	}
	last := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if last(field) == last(name) {
			return field
		}
	}
	return ""
}

// numericFields returns the parameters that are numbers, without their signs: a reversal may be negative.
func numericFields(params map[string]string) map[string]float64 {
	fields := map[string]float64{}
	for name, value := range params {
		if number, isNumber := numberOf(value); isNumber {
			fields[name] = math.Abs(number)
		}
	}
	return fields
}

func largest(amounts map[string]float64) (most float64) {
	for _, amount := range amounts {
		most = max(most, amount)
	}
	return most
}
