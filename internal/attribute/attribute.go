package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// attribute shares a history out among the operations that were delivered.
//
// An effect belongs to the operation whose values it carries, else to the one whose delivery sent it, else to the one
// whose receipt names it. Where parameters do not tell, it goes to an operation that still lacks it before one that
// has it, which comes to comparing totals: a worker may well do another delivery's work.
func attribute(h *history.History) []*account {
	var accounts []*account
	for _, op := range h.Operations {
		a := newAccount(h, op)
		if len(a.deliveries) == 0 {
			continue
		}
		accounts = append(accounts, a)
		if h.Setting.OnChange == history.Revise && a.splitRevision() != nil {
			accounts = append(accounts, a.sibling)
		}
	}
	if len(accounts) == 0 {
		return nil
	}
	for _, a := range accounts {
		a.others = slices.DeleteFunc(slices.Clone(accounts), func(other *account) bool { return other.N == a.N })
		a.allowForID()
		a.allowForReturningCustomer()
	}
	shareAttempts(h, accounts, shareEffects(h, accounts))
	for _, a := range accounts {
		a.undoneAt = a.findUndone()
	}
	return accounts
}

// shareEffects gives each effect to an operation, and returns the owners by the number of the request.
func shareEffects(h *history.History, accounts []*account) map[int][]*account {
	owners, tallies := map[int][]*account{}, map[*account]*tally{}
	for _, a := range accounts {
		tallies[a] = a.newTally()
	}
	for _, e := range h.Committed() {
		r := h.Request(e.Request)
		candidates := accounts
		if r.ByPayer() {
			candidates = slices.DeleteFunc(slices.Clone(accounts), func(a *account) bool { return a.N != r.PaysFor })
		}
		if len(candidates) == 0 { // paid in preparation, and never delivered
			continue
		}
		owner := candidates[0]
		if len(candidates) > 1 {
			ranked := rank(candidates, r, e)
			owner = chooseOwner(ranked, tallies, r, e)
			owner.guessed[e.N] = len(ranked) > 1
		}
		if owner.counts(e) {
			owner.effects = append(owner.effects, e)
		} else {
			owner.free = append(owner.free, e)
		}
		if !slices.Contains(owners[r.N], owner) {
			owners[r.N] = append(owners[r.N], owner)
		}
	}
	return owners
}

// chooseOwner returns the likeliest operation that has room for an effect, or else the likeliest.
// What no delivery sent goes first to one that is short of its minimum.
func chooseOwner(ranked []*account, tallies map[*account]*tally, r *history.Request, e *history.Effect) *account {
	for _, a := range ranked {
		if t := tallies[a]; r.Delivery == 0 && t.count[e.Kind] < a.expectation(e.Kind).Min && t.take(e) {
			return a
		}
	}
	for _, a := range ranked {
		if tallies[a].take(e) {
			return a
		}
	}
	return ranked[0]
}

// shareAttempts gives each attempt to the owners of its effects or, if it made none, to the likeliest operation.
// A batch is an attempt of every operation that it names.
func shareAttempts(h *history.History, accounts []*account, owners map[int][]*account) {
	for i := range h.Requests {
		r := &h.Requests[i]
		if r.Class != history.Write {
			continue
		}
		senders := owners[r.N]
		if (senders == nil || r.RefusedEntry > 0) && isBatch(h, r) {
			named := slices.DeleteFunc(namedIn(accounts, r.Params), func(a *account) bool { return slices.Contains(senders, a) })
			senders = append(senders, named...)
		}
		if senders == nil {
			ranked := rank(accounts, r, nil)
			for _, a := range ranked {
				a.mayBeFaulted = a.mayBeFaulted || (r.Delivery == 0 && faulted(r))
			}
			senders = ranked[:1]
		}
		for _, a := range senders {
			a.attempts = append(a.attempts, r)
		}
	}
}

// isBatch reports whether the elements of a request are effects of their own.
func isBatch(h *history.History, r *history.Request) bool {
	return len(h.Setting.Sets) > 0 && slices.ContainsFunc(h.Setting.Sets[0].Effects, func(e history.CleanEffect) bool {
		return e.Batch && e.Destination == r.Destination && e.Route == r.Route
	})
}

// namedIn returns the operations whose id is among some parameters or, if none is, those whose text or amount is.
func namedIn(accounts []*account, params map[string]string) []*account {
	var byID, byValue []*account
	text := paramText(params)
	for _, a := range accounts {
		if strings.Contains(text, a.ID) {
			byID = append(byID, a)
		} else if a.shownIn(text) {
			byValue = append(byValue, a)
		}
	}
	if byID != nil {
		return byID
	}
	return byValue
}

// rank returns the operations that an effect, or a request without one, fits best. The likeliest comes first.
func rank(accounts []*account, r *history.Request, e *history.Effect) []*account {
	if len(accounts) == 1 {
		return accounts
	}
	params := r.Params
	if e != nil {
		params = ownParams(accounts[0].h, e)
	}
	var best []*account
	most := 0
	for _, a := range slices.Backward(accounts) { // the latest first, other things being equal
		score := a.carried(r, params)
		if !a.deliveredBetween(history.Moment{}, r.Arrived) || score < most {
			continue
		}
		if score > most {
			best, most = nil, score
		}
		best = append(best, a)
	}
	if len(best) == 0 {
		return accounts
	}
	slices.SortStableFunc(best, func(a, b *account) int { return b.likelihood(r, e) - a.likelihood(r, e) })
	return best
}

// ownParams returns an effect's parameters, without those that the elements of a batch share.
func ownParams(h *history.History, e *history.Effect) map[string]string {
	shared := h.Request(e.Request).Params
	if e.Params == nil {
		return shared
	}
	own := maps.Clone(e.Params)
	maps.DeleteFunc(own, func(name, value string) bool { return shared[name] == value })
	return own
}

// carried weighs the operation's own values among a request's parameters. One in the key counts least: keys are what goes wrong.
func (a *account) carried(r *history.Request, params map[string]string) (score int) {
	text, key := lower(paramText(params)), lower(r.Key)
	weights := map[string]int{}
	for _, value := range slices.Concat(a.values, generatedFor(history.Operation{}, a.Changed)) {
		if strings.Contains(text, value.text) {
			weights[value.variable] = 3
		} else if strings.Contains(key, value.text) {
			weights[value.variable] = max(weights[value.variable], 1)
		}
	}
	for _, weight := range weights {
		score += weight
	}
	if hasNumberOf(a.set, r, params) || hasNumberOf(setOf(a.h, a.Changed), r, params) {
		score += 3
	}
	return score
}

// hasNumberOf reports whether a request has a number that only this parameter set gave that field.
func hasNumberOf(set *history.CleanSet, r *history.Request, params map[string]string) bool {
	if set == nil {
		return false
	}
	for _, e := range set.Effects {
		if e.Destination == r.Destination && e.Route == r.Route && slices.ContainsFunc(e.Follows, func(f history.Field) bool {
			return !f.FewValues && hasNumbers(f, params[f.Name])
		}) {
			return true
		}
	}
	return false
}

func (a *account) likelihood(r *history.Request, e *history.Effect) (score int) {
	const recent = 50 // keeps a flood of effects from costing its square
	text := paramText(r.Params)
	if slices.ContainsFunc(a.effects[max(0, len(a.effects)-recent):], func(own *history.Effect) bool { return names(text, own) }) {
		score++ // it builds on one of this operation's effects, though a shared customer does so too
	}
	if e != nil && slices.ContainsFunc(a.claims, func(c history.Claim) bool { return names(c.Receipt, e) }) {
		score += 2
	}
	if slices.ContainsFunc(a.deliveries, func(d history.Delivery) bool { return d.N == r.Delivery }) {
		score += 4
	}
	return score
}

func paramText(params map[string]string) string {
	return strings.Join(slices.Collect(maps.Values(params)), "\n")
}

// names reports whether one of an effect's identifiers stands in a text as a word of its own.
func names(text string, e *history.Effect) bool {
	return hasWord(text, e.ID) || slices.ContainsFunc(e.Aliases, func(alias string) bool { return hasWord(text, alias) })
}
