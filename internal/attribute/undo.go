package attribute

import (
	"cmp"
	"math"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// rounding is how far apart two amounts may be and still be the same.
const rounding = 0.001

// Undo is an effect that acts on another in order to take it back.
type Undo struct {
	*history.Effect
	Of *history.Effect
	// Unread is set if it has numbers, and nothing says how they compare with the other's. It holds the likeliest fields.
	Unread *history.UndoAmounts
}

// findUndos finds when each effect was taken back whole. An undoing effect that the operation itself calls for,
// as in "pay, then refund", takes nothing away from it.
func (a *Account) findUndos() {
	returned, seen := map[int]float64{}, map[string]int{}
	byID := map[string][]*history.Effect{}
	for _, e := range a.All() {
		for _, id := range content.Set(append([]string{e.ID}, e.Aliases...)) {
			byID[id] = append(byID[id], e)
		}
	}
	for _, undo := range a.All() {
		seen[undo.Kind]++
		if seen[undo.Kind] <= a.Expectation(undo.Kind).Min || undo.Gone.Happened() {
			continue
		}
		for _, way := range a.WaysOf(undo.Kind) {
			e := a.undoneBy(undo, way.Kind, byID)
			if e == nil {
				continue
			}
			share, unread := a.share(undo, e, way.UndoAmounts)
			a.Undos = append(a.Undos, Undo{undo, e, unread})
			if returned[e.N] += share; returned[e.N] > 1-rounding/1000 {
				a.undoneAt[e.N] = undo.At
			}
		}
	}
	// What was done to an object goes with it, as a capture does with its payment.
	for _, e := range a.Effects {
		if maker := a.trial.makers[e.Parent]; e.Update && maker != nil && e.At.Before(a.undoneAt[maker.N]) && a.undoneAt[maker.N].Happened() {
			a.undoneAt[e.N] = a.undoneAt[maker.N]
		}
	}
	for i, u := range a.Unplanned {
		a.Unplanned[i].Allowed = u.Allowed || slices.ContainsFunc(a.Undos, func(undo Undo) bool {
			return undo.Effect == u.Effect && (undo.Unread != nil || a.Undone(undo.Of, End))
		})
	}
}

// WaysOf returns what an effect of a kind can take back. The config wins over the contract.
func (a *Account) WaysOf(kind string) []history.Undo {
	ways := a.H.Setting.FactsOf(kind).Undoes
	stated := a.Expectation(kind)
	if stated.Undoes == "" {
		return ways
	}
	way := history.Undo{Kind: stated.Undoes, UndoAmounts: stated.UndoAmounts}
	if i := slices.IndexFunc(ways, func(known history.Undo) bool { return known.Kind == way.Kind }); i >= 0 {
		way.UndoAmounts = cmp.Or(way.UndoAmounts, ways[i].UndoAmounts)
	}
	return []history.Undo{way}
}

// undoneBy returns the standing effect of a kind that an undoing effect acts on, else one that its parameters name,
// else the latest before it. Rows are undone one for one.
func (a *Account) undoneBy(undo *history.Effect, kind string, byID map[string][]*history.Effect) *history.Effect {
	earlier := func(e *history.Effect) bool { return e.Kind == kind && (e.Own() || e.N < undo.N) }
	made := keep(byID[undo.Parent], earlier)
	if undo.Parent == "" {
		made = keep(a.Made(kind, End), earlier)
	}
	if undo.Parent == "" && !undo.Own() {
		sent := content.Joined(a.H.ParamsOf(undo))
		if named := keep(made, func(e *history.Effect) bool { return !e.Own() && content.Names(sent, e) }); named != nil {
			made = named
		}
	}
	for _, e := range slices.Backward(made) {
		if !a.Undone(e, End) {
			return e
		}
	}
	return nil
}

// share returns how much of an effect an undoing effect takes back, from 0 to 1. One that states no amount takes back all.
func (a *Account) share(undo, e *history.Effect, amounts history.UndoAmounts) (share float64, unread *history.UndoAmounts) {
	if amounts.Whole || undo.Own() || e.Own() {
		return 1, nil
	}
	if undo.Amount > 0 && e.Amount > 0 {
		return float64(undo.Amount) / float64(e.Amount), nil
	}
	sent, made := a.H.ParamsOf(undo), a.H.ParamsOf(e)
	if amounts.Amount != "" {
		if sent[amounts.Amount] == "" {
			return 1, nil
		}
		return ratio(sent[amounts.Amount], made[cmp.Or(amounts.Of, amounts.Amount)]) * cmp.Or(amounts.Scale, 1), nil
	}

	ofEffect := a.amountFields(e)
	notes := a.H.Setting.FactsOf(undo.Kind).Notes
	ofUndo := keep(content.FieldNames(sent), func(name string) bool {
		return len(content.PlacedIn(sent[name])) > 0 && !content.Names(sent[name], e) && content.Covering(notes, name) == 0 &&
			(slices.Contains(ofEffect, name) || made[name] != sent[name])
	})
	if len(ofUndo) == 0 || len(ofEffect) == 0 {
		return 1, nil
	}
	for _, name := range ofUndo {
		if share := ratio(sent[name], made[name]); slices.Contains(ofEffect, name) && share > 0 {
			return share, nil
		}
	}
	for _, name := range ofUndo {
		if math.Abs(ratio(sent[name], made[ofEffect[0]])-1) < rounding/1000 {
			return 1, nil
		}
	}
	return 0, &history.UndoAmounts{Amount: ofUndo[0], Of: ofEffect[0]}
}

// amountFields lists an effect's fields whose numbers follow the operation or, as with a fixed price, all that hold a number.
func (a *Account) amountFields(e *history.Effect) (names []string) {
	for _, part := range a.compare(e).parts {
		for _, f := range a.Set.Effects[part].Follows {
			if f.HasNumbers() {
				names = append(names, f.Name)
			}
		}
	}
	if params := a.H.ParamsOf(e); names == nil {
		return keep(content.FieldNames(params), func(name string) bool { return len(content.PlacedIn(params[name])) == 1 })
	}
	return content.Set(names)
}

// ratio divides the one number in a value by the one in another, without their signs: a reversal may be negative.
// It is 0 unless each has just one.
func ratio(part, whole string) float64 {
	read := func(value string) (number float64) {
		if numbers := content.PlacedIn(value); len(numbers) == 1 {
			number, _ = content.NumberOf(numbers[0].Number)
		}
		return math.Abs(number)
	}
	if read(whole) == 0 {
		return 0
	}
	return read(part) / read(whole)
}
