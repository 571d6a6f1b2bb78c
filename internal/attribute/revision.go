package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// splitRevision moves an operation's changed deliveries to an account of their own, with the replies to them
// and the statuses since. It returns nil if there are none.
func (a *Account) splitRevision() *Account {
	first := slices.IndexFunc(a.Deliveries, func(d history.Delivery) bool { return d.Changed })
	if first < 0 {
		return nil
	}
	since, op := a.Deliveries[first].Began, a.Operation
	op.Params, op.Changed, a.Changed = a.Changed, history.Params{}, history.Params{}
	revision := newAccount(a.trial, op)
	revision.Revision, revision.Sibling, a.Sibling = true, a, revision

	a.Deliveries = slices.DeleteFunc(a.Deliveries, func(d history.Delivery) bool { return d.Changed })
	revision.Deliveries = slices.DeleteFunc(revision.Deliveries, func(d history.Delivery) bool { return !d.Changed })
	aboutRevision := func(c history.Claim) bool { return a.H.Changed(c) || (c.IsStatus() && since.Before(c.At)) }
	a.Claims = slices.DeleteFunc(a.Claims, aboutRevision)
	revision.Claims = slices.DeleteFunc(revision.Claims, func(c history.Claim) bool { return !aboutRevision(c) })
	if len(a.Deliveries) > 0 && a.Deliveries[0].Began.Before(since) {
		revision.requireOnlyChanges()
	}
	return revision
}

// requireOnlyChanges lets a revision leave out the effects that hold neither a number nor the text of the operation.
func (a *Account) requireOnlyChanges() {
	if a.Set == nil {
		return
	}
	changing := map[string]int{}
	for _, e := range a.Set.Effects {
		if slices.ContainsFunc(e.Follows, func(f history.Field) bool {
			return f.HasNumbers() || slices.Contains(f.Carries, content.Text)
		}) {
			changing[e.Kind]++
		}
	}
	if len(changing) == 0 {
		return
	}
	for i, expected := range a.Expect {
		a.Expect[i].Min = min(expected.Min, changing[expected.Kind])
	}
}

// revisedInPlace reports whether a revision was made, before a moment, by an update that the clean run has no need of.
func (a *Account) revisedInPlace(before history.Moment) bool {
	return a.Revision && slices.ContainsFunc(a.All(), func(e *history.Effect) bool { return !e.Free && a.editsOriginal(e) && e.At.Before(before) })
}

func (a *Account) editsOriginal(e *history.Effect) bool {
	return a.Revision && e.Update && len(a.Parts(e.Kind)) == 0 && len(a.WaysOf(e.Kind)) == 0
}

// revisedBack reports whether these parameters were delivered again after the other revision's.
// A target may take that for a further revision.
func (a *Account) revisedBack() bool {
	if a.Sibling == nil || len(a.Deliveries) == 0 {
		return false
	}
	return a.Sibling.DeliveredBetween(a.Deliveries[0].Began, a.Deliveries[len(a.Deliveries)-1].Began)
}
