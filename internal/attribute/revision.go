package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// splitRevision moves an operation's changed deliveries to an account of their own, with the replies to them
// and the statuses since. It returns nil if there are none.
func (a *account) splitRevision() *account {
	first := slices.IndexFunc(a.deliveries, func(d history.Delivery) bool { return d.Changed })
	if first < 0 {
		return nil
	}
	since, op := a.deliveries[first].Began, a.Operation
	op.Params, op.Changed, a.Changed = a.Changed, history.Params{}, history.Params{}
	revision := newAccount(a.h, op)
	revision.revision, revision.sibling, a.sibling = true, a, revision

	a.deliveries = slices.DeleteFunc(a.deliveries, func(d history.Delivery) bool { return d.Changed })
	revision.deliveries = slices.DeleteFunc(revision.deliveries, func(d history.Delivery) bool { return !d.Changed })
	aboutRevision := func(c history.Claim) bool { return a.h.Changed(c) || (c.IsStatus() && since.Before(c.At)) }
	a.claims = slices.DeleteFunc(a.claims, aboutRevision)
	revision.claims = slices.DeleteFunc(revision.claims, func(c history.Claim) bool { return !aboutRevision(c) })
	if len(a.deliveries) > 0 && a.deliveries[0].Began.Before(since) {
		revision.requireOnlyChanges()
	}
	return revision
}

// requireOnlyChanges lets a revision leave out the effects that hold neither a number nor the text of the operation.
func (a *account) requireOnlyChanges() {
	if a.set == nil {
		return
	}
	changing := map[string]int{}
	for _, e := range a.set.Effects {
		if slices.ContainsFunc(e.Follows, func(f history.Field) bool {
			return f.Number != "" || len(f.Numbers) > 0 || slices.Contains(f.Carries, textVariable)
		}) {
			changing[e.Kind]++
		}
	}
	if len(changing) == 0 {
		return
	}
	a.expect = slices.Clone(a.expect)
	for i, expected := range a.expect {
		if a.h.Setting.Inferred && expected.Max > 0 {
			a.expect[i].Min = min(expected.Max, changing[expected.Kind])
		} else {
			a.expect[i].Min = min(expected.Min, changing[expected.Kind])
		}
	}
}

// revisedInPlace reports whether a revision was made, before a moment, by an update that the clean run has no need of.
func (a *account) revisedInPlace(before history.Moment) bool {
	return a.revision && slices.ContainsFunc(a.effects, func(e *history.Effect) bool { return a.editsOriginal(e) && e.At.Before(before) })
}

func (a *account) editsOriginal(e *history.Effect) bool {
	return a.revision && e.Update && len(a.parts(e.Kind)) == 0 && a.expectation(e.Kind).Undoes == ""
}

// revisedBack reports whether these parameters were delivered again after the other revision's.
// A target may take that for a further revision.
func (a *account) revisedBack() bool {
	if a.sibling == nil || len(a.deliveries) == 0 {
		return false
	}
	return a.sibling.deliveredBetween(a.deliveries[0].Began, a.deliveries[len(a.deliveries)-1].Began)
}
