package attribute

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Tie says which operation gets an effect that nothing tells to be one's or another's.
type Tie bool

// The two ways to break a tie. A verdict that differs between them is not to be trusted.
const (
	LatestFirst   Tie = false
	EarliestFirst Tie = true
)

// trial is what the accounts of one history have in common.
type trial struct {
	h        *history.History
	tie      Tie
	accounts []*Account
	makers   content.Makers
	briefs   content.Memo[string, string]
	// cleanUntil is the first disturbance.
	cleanUntil history.Moment
	unsteady   map[column]history.Unsteady
	// owners holds the account of each effect by its number. Interchangeable has those whose fields fit another
	// operation too, and guessed those of them that only a tie decided.
	owners                   map[int]*Account
	interchangeable, guessed map[int]bool
}

// Share returns an account for each operation that was delivered, and for each revision.
func Share(h *history.History, tie Tie) []*Account {
	t := &trial{
		h: h, tie: tie, makers: content.MakersOf(h), briefs: content.Memo[string, string]{}, cleanUntil: firstDisturbance(h),
		unsteady: map[column]history.Unsteady{}, owners: map[int]*Account{}, interchangeable: map[int]bool{}, guessed: map[int]bool{},
	}
	for _, u := range h.Setting.Unsteady {
		t.unsteady[column{u.Endpoint, u.Name}] = u
	}
	for _, op := range h.Operations {
		a := newAccount(t, op)
		if len(a.Deliveries) == 0 {
			continue
		}
		t.accounts = append(t.accounts, a)
		if h.Setting.OnChange == history.Revise && a.splitRevision() != nil {
			t.accounts = append(t.accounts, a.Sibling)
		}
	}
	if len(t.accounts) == 0 {
		return nil
	}
	for _, a := range t.accounts {
		a.Others = keep(t.accounts, func(other *Account) bool { return other.N != a.N })
		a.allowForID()
	}
	t.shareAttempts(t.shareEffects())
	for _, a := range t.accounts {
		a.addRows()
		a.setAsideUnplanned()
		a.findUndos()
	}
	return t.accounts
}

// Interchangeable reports whether an effect's fields fit another operation just as well.
func (a *Account) Interchangeable(e *history.Effect) bool { return a.trial.interchangeable[e.N] }

// Guessed reports whether only a tie gave an effect to its operation.
func (a *Account) Guessed(e *history.Effect) bool { return a.trial.guessed[e.N] }

// shareEffects gives each effect to an operation, and returns the owners by the number of the request.
func (t *trial) shareEffects() map[int][]*Account {
	owners, tallies := map[int][]*Account{}, map[*Account]*tally{}
	for _, a := range t.accounts {
		tallies[a] = a.newTally()
	}
	for _, e := range t.h.Committed() {
		r := t.h.Request(e.Request)
		candidates := keep(t.accounts, func(a *Account) bool { return !r.ByPayer() || a.N == r.PaysFor })
		if len(candidates) == 0 { // paid in preparation, and never delivered
			continue
		}
		owner := candidates[0]
		if len(candidates) > 1 {
			candidates, t.guessed[e.N] = t.likeliest(candidates, r, e)
			owner, t.interchangeable[e.N] = withRoom(candidates, tallies, r, e), len(candidates) > 1
		}
		t.owners[e.N] = owner
		if _, expected := owner.Expect.Of(e.Kind); e.Free && !expected {
			owner.Free = append(owner.Free, e)
		} else {
			owner.Effects = append(owner.Effects, e)
		}
		if !slices.Contains(owners[r.N], owner) {
			owners[r.N] = append(owners[r.N], owner)
		}
	}
	return owners
}

// withRoom returns the first candidate that still lacks such an effect, or else the first. The effect's fields fit all
// of them, so this comes to comparing totals: a worker may well do another delivery's work.
func withRoom(candidates []*Account, tallies map[*Account]*tally, r *history.Request, e *history.Effect) *Account {
	for _, a := range candidates {
		if t := tallies[a]; r.Delivery == 0 && t.count[e.Kind] < a.Expectation(e.Kind).Min && t.take(e) {
			return a
		}
	}
	for _, a := range candidates {
		if tallies[a].take(e) {
			return a
		}
	}
	return candidates[0]
}

// shareAttempts gives each attempt to the owners of its effects or, if it made none, to the likeliest operation.
// A batch is an attempt of every operation that it names.
func (t *trial) shareAttempts(owners map[int][]*Account) {
	for i := range t.h.Requests {
		r := &t.h.Requests[i]
		if r.Class != history.Write {
			continue
		}
		senders := owners[r.N]
		if (senders == nil || r.RefusedEntry > 0) && t.isBatch(r) {
			senders = append(senders, keep(NamedIn(t.accounts, r.Params), func(a *Account) bool { return !slices.Contains(senders, a) })...)
		}
		if senders == nil {
			candidates, _ := t.likeliest(t.accounts, r, nil)
			for _, a := range candidates {
				a.MayBeFaulted = a.MayBeFaulted || (r.Delivery == 0 && r.Faulted())
			}
			senders = candidates[:1]
		}
		for _, a := range senders {
			a.Attempts = append(a.Attempts, r)
		}
	}
}

// isBatch reports whether the elements of a request are effects of their own.
func (t *trial) isBatch(r *history.Request) bool {
	return len(t.h.Setting.Sets) > 0 && slices.ContainsFunc(t.h.Setting.Sets[0].Effects, func(e history.CleanEffect) bool {
		return e.Batch && e.Destination == r.Destination && e.Route == r.Route
	})
}

// NamedIn returns the operations whose id is among some parameters or, if none is, those whose text or amount is.
func NamedIn(accounts []*Account, params map[string]string) []*Account {
	text := content.Joined(params)
	if byID := keep(accounts, func(a *Account) bool { return strings.Contains(text, a.ID) }); byID != nil {
		return byID
	}
	return keep(accounts, func(a *Account) bool { return content.Shows(text, a.Params) })
}

// likeliest returns the operations that an effect, or a request without one, may belong to: those whose values are in the
// fields that carried them in the clean run. The likeliest is first, and tied is set if nothing speaks for that one.
func (t *trial) likeliest(accounts []*Account, r *history.Request, e *history.Effect) (left []*Account, tied bool) {
	if len(accounts) == 1 {
		return accounts, false
	}
	left = slices.Clone(accounts)
	if t.tie == LatestFirst {
		slices.Reverse(left)
	}
	narrow := func(among []*Account, matches func(*Account) bool) []*Account {
		if len(among) > 1 {
			if kept := keep(among, matches); kept != nil {
				return kept
			}
		}
		return among
	}
	left = narrow(left, func(a *Account) bool { return a.DeliveredBetween(history.Moment{}, r.Arrived) })
	params, text := content.Unfolded(t.ownParams(r, e)), content.Joined(r.Params)
	for _, variable := range []string{content.Op, content.Tenant, content.Text, amount, content.Email, content.Name, content.Phone} {
		left = narrow(left, func(a *Account) bool { return a.carries(r, params, variable) })
	}
	if e != nil && r.Write == 0 && t.makers[e.Parent] != nil { // no clean run shows whose it would be
		left = narrow(left, func(a *Account) bool { return t.owners[t.makers[e.Parent].N] == a })
	}
	for _, variable := range []string{content.Op, content.Tenant, content.Text} { // last, since keys are what goes wrong
		left = narrow(left, func(a *Account) bool { return slices.Contains(content.AllValuesOf(a.Operation).In(r.Key), variable) })
	}

	first := narrow(left, func(a *Account) bool {
		return slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool { return d.N == r.Delivery })
	})
	first = narrow(first, func(a *Account) bool {
		return e != nil && slices.ContainsFunc(a.Claims, func(c history.Claim) bool { return content.Names(c.Receipt, e) })
	})
	first = narrow(first, func(a *Account) bool {
		const recent = 50 // keeps a flood of effects from costing its square
		return slices.ContainsFunc(a.Effects[max(0, len(a.Effects)-recent):], func(own *history.Effect) bool { return content.Names(text, own) })
	})
	return append(first, keep(left, func(a *Account) bool { return !slices.Contains(first, a) })...), len(first) > 1
}

// ownParams returns the parameters of an effect or a request, without those that the elements of a batch share.
func (t *trial) ownParams(r *history.Request, e *history.Effect) map[string]string {
	if e == nil || e.Params == nil {
		return r.Params
	}
	own := maps.Clone(e.Params)
	maps.DeleteFunc(own, func(name, value string) bool { return r.Params[name] == value })
	return own
}

// amount stands among the variables for the numbers that follow the operation.
const amount = "amount"

// carries reports whether one of the operation's values is in a field that had it in the clean run.
// On a route that the clean run lacks, any field will do.
func (a *Account) carries(r *history.Request, params map[string]string, variable string) bool {
	values, known := content.AllValuesOf(a.Operation), false
	for _, set := range []*history.CleanSet{a.Set, setOf(a.H, a.Changed)} {
		if set == nil {
			continue
		}
		for _, e := range set.Effects {
			if e.Destination != r.Destination || e.Route != r.Route {
				continue
			}
			known = true
			for _, f := range e.Follows {
				if (variable == amount && content.HasNumbers(f, params[f.Name])) ||
					(slices.Contains(f.Carries, variable) && slices.Contains(values.In(params[f.Name]), variable)) {
					return true
				}
			}
		}
	}
	return !known && slices.Contains(values.In(content.Joined(params)), variable)
}
