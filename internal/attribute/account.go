// Package attribute shares a history out among its operations, and holds each one's effects against the model.
// It says what happened to an operation, and not whether that is harm.
package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// End is the Moment that every event is before.
var End history.Moment

// Account is one operation's share of a history. Under on_change: revise, its revision has an account of its own.
type Account struct {
	// Operation has the revision's parameters in Params, in a revision's account.
	history.Operation
	H *history.History
	// Revision is set on a revision's account. Sibling links that and the original's.
	Revision bool
	Sibling  *Account
	// Others holds the accounts of the other operations.
	Others []*Account

	// Set is nil if there was no clean run with these parameters.
	Set    *history.CleanSet
	Expect history.Expectations

	Deliveries []history.Delivery
	Attempts   []*history.Request
	Claims     []history.Claim
	// Effects holds those of the expected kinds, the target's own rows included.
	Effects []*history.Effect
	// Unplanned holds those that the clean run has nothing like, and Free those that cost nothing.
	Unplanned []Unplanned
	Free      []*history.Effect
	// Undos holds the effects that act on one of Effects in order to take it back.
	Undos []Undo
	// MayBeFaulted is set when a fault hit an attempt that nothing tells to be this operation's or another's.
	MayBeFaulted bool

	trial  *trial
	values content.Values
	// reader is nil until an effect is compared.
	reader *content.Reader
	// undoneAt holds when each effect that was taken back whole was so, by its number.
	undoneAt map[int]history.Moment
	// comparisons remembers how each effect compares with the clean run, by its number.
	comparisons map[int]*comparison
	// refusals holds the attempts that the target knows to have been refused for good.
	refusals []*history.Request
}

func newAccount(t *trial, op history.Operation) *Account {
	a := &Account{
		Operation: op, H: t.h, Set: setOf(t.h, op.Params), Expect: t.h.Setting.Expect,
		trial: t, values: content.ValuesOf(op), undoneAt: map[int]history.Moment{}, comparisons: map[int]*comparison{},
	}
	if a.Set != nil && a.Set.Expect != nil {
		a.Expect = a.Set.Expect
	}
	a.Expect = slices.Clone(a.Expect)
	a.Deliveries = keep(t.h.Deliveries, func(d history.Delivery) bool { return d.Operation == op.N })
	a.Claims = keep(t.h.Claims, func(c history.Claim) bool { return c.Operation == op.N })
	return a
}

// keep returns a new slice of the elements that match.
func keep[T any](all []T, matches func(T) bool) (kept []T) {
	for _, one := range all {
		if matches(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

func setOf(h *history.History, params history.Params) *history.CleanSet {
	for i := range h.Setting.Sets {
		if set := &h.Setting.Sets[i]; set.Params == params {
			return set
		}
	}
	return nil
}

// Expectation returns the bounds of a kind, which are 0 if it has none.
func (a *Account) Expectation(kind string) history.Expectation {
	e, _ := a.Expect.Of(kind)
	return e
}

// Role returns what the contracts state of a kind.
func (a *Account) Role(kind string) history.Role { return a.H.Setting.FactsOf(kind).Role }

// RequestOf returns the request that made an effect, or nil if the effect is a row.
func (a *Account) RequestOf(e *history.Effect) *history.Request {
	if e.Own() {
		return nil
	}
	return a.H.Request(e.Request)
}

// All returns every effect of the operation, in order.
func (a *Account) All() []*history.Effect {
	all := slices.Concat(a.Effects, a.Free)
	for _, u := range a.Unplanned {
		all = append(all, u.Effect)
	}
	slices.SortFunc(all, func(x, y *history.Effect) int { return x.N - y.N })
	return all
}

// Made returns the effects of a kind that were made before a moment. For a row it is enough that it may have been.
func (a *Account) Made(kind string, before history.Moment) []*history.Effect {
	return keep(a.Effects, func(e *history.Effect) bool {
		if e.Kind != kind || !e.Own() {
			return e.Kind == kind && e.At.Before(before)
		}
		return before == End || a.ReadingOf(e).Since.Seq < before.Seq
	})
}

// Standing is Made without the effects that had been undone by then.
func (a *Account) Standing(kind string, before history.Moment) []*history.Effect {
	return keep(a.Made(kind, before), func(e *history.Effect) bool { return !a.Undone(e, before) })
}

// Undone reports whether an effect had been taken back whole before a moment.
// A row is so only in the End: until then, a rival may just be replacing it.
func (a *Account) Undone(e *history.Effect, before history.Moment) bool {
	if e.Own() {
		return before == End && (e.Gone.Happened() || a.undoneAt[e.N].Happened())
	}
	return a.undoneAt[e.N].Before(before)
}

// Missing returns the expectations that were not met before a moment.
func (a *Account) Missing(before history.Moment) history.Expectations {
	if a.revisedInPlace(before) {
		return nil
	}
	return keep(a.Expect, func(e history.Expectation) bool { return e.Min > 0 && a.Done(e, before) < e.Min })
}

// Decisive returns the standing effects that show the operation to have happened, wholly or in part: money that has moved,
// and required effects that are more than a step towards another. If all kinds are only steps, it takes them together.
func (a *Account) Decisive() (effects []*history.Effect, together bool) {
	together = !slices.ContainsFunc(a.Expect, func(e history.Expectation) bool { return e.Min > 0 && !e.Prepares })
	if together && len(a.Missing(End)) > 0 {
		return nil, false
	}
	for _, expected := range a.Expect {
		effects = append(effects, keep(a.Standing(expected.Kind, End), func(e *history.Effect) bool {
			return expected.Min > 0 && (together || !expected.Prepares || a.MovedMoney(e))
		})...)
	}
	return effects, together
}

// MovedMoney reports whether an effect is one that moves money, and is not still waiting to be paid.
func (a *Account) MovedMoney(e *history.Effect) bool {
	return a.Role(e.Kind) == history.Money && !a.Unpaid(e)
}

// Unpaid reports whether an effect made something to be paid that nothing has paid.
func (a *Account) Unpaid(e *history.Effect) bool {
	return e.Unconfirmed && !slices.ContainsFunc(a.H.Effects[e.N:], func(later history.Effect) bool {
		return later.Confirms && (later.ID == e.ID || later.Parent == e.ID || slices.Contains(later.Aliases, e.ID))
	})
}

// Complete reports whether an operation has all the effects that it calls for, and at least one.
func Complete(h *history.History, operation int) bool {
	for _, a := range slices.Backward(Share(h, LatestFirst)) { // a revision comes after its original
		if a.N == operation {
			return a.complete()
		}
	}
	return false
}

func (a *Account) complete() bool {
	counts := func(e *history.Effect) bool {
		return !e.Own() || (a.H.Setting.OnlyRows() && !e.Gone.Happened())
	}
	made := a.Effects
	if a.Set == nil { // a clean run, which expects no kind yet
		for _, own := range a.H.Setting.Own {
			made = slices.Concat(made, a.H.OwnEffects(a.N, own.Kind))
		}
	}
	return (slices.ContainsFunc(made, counts) || len(a.Unplanned) > 0) && len(a.Missing(End)) == 0
}
