package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// attribute shares a history out among the operations that were delivered.
//
// An attempt belongs to the operation whose generated parameters it carries, else to the one whose delivery
// sent it, else to the one whose receipt names its effect. Where parameters do not tell, an effect goes to an
// operation that still lacks it before one that has it, which comes to comparing totals: a worker may well do
// another delivery's work.
func attribute(h *history.History) []*account {
	var accounts []*account
	known := contents{}
	for _, op := range h.Operations {
		if slices.ContainsFunc(h.Deliveries, func(d history.Delivery) bool { return d.Operation == op.N }) {
			claims := slices.DeleteFunc(slices.Clone(h.Claims), func(c history.Claim) bool { return c.Operation != op.N })
			accounts = append(accounts, &account{Operation: op, h: h, claims: claims, guessed: map[int]bool{}, contents: known})
		}
	}
	if len(accounts) == 0 {
		return nil
	}
	shareAttempts(h, accounts, shareEffects(h, accounts))
	for i, a := range accounts {
		a.others, a.undoneAt = slices.Delete(slices.Clone(accounts), i, i+1), a.findUndone()
	}
	return accounts
}

// shareEffects gives each effect to an operation, and returns the owners by the number of the request.
func shareEffects(h *history.History, accounts []*account) map[int]*account {
	owners, tallies := map[int]*account{}, map[*account]tally{}
	for _, a := range accounts {
		tallies[a] = tally{}
	}
	for i := range h.Effects {
		e := &h.Effects[i]
		ranked := rank(accounts, h.Request(e.Request), e)
		owner := ranked[max(0, slices.IndexFunc(ranked, func(a *account) bool { return a.takes(tallies[a], e) }))]
		owner.effects, owner.guessed[e.N], owners[e.Request] = append(owner.effects, e), len(ranked) > 1, owner
	}
	return owners
}

// shareAttempts gives each attempt to the owner of its effect or, if it made none, to the likeliest operation.
func shareAttempts(h *history.History, accounts []*account, owners map[int]*account) {
	for i := range h.Requests {
		r := &h.Requests[i]
		if r.Class != history.Write {
			continue
		}
		owner := owners[r.N]
		if owner == nil {
			ranked := rank(accounts, r, nil)
			for _, a := range ranked {
				a.mayBeFaulted = a.mayBeFaulted || (r.Delivery == 0 && faulted(r))
			}
			owner = ranked[0]
		}
		owner.attempts = append(owner.attempts, r)
	}
}

// rank returns the operations that a request's parameters fit best, the likeliest first. The effect may be nil.
func rank(accounts []*account, r *history.Request, e *history.Effect) []*account {
	if len(accounts) == 1 {
		return accounts
	}
	var best []*account
	most := 0
	for _, a := range slices.Backward(accounts) { // the latest first, other things being equal
		score := a.carried(r)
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

// carried weighs the operation's own values in a request. One in the key counts least: keys are what goes wrong.
func (a *account) carried(r *history.Request) int {
	text, score := paramText(r.Params), 0
	for _, value := range []string{a.ID, a.Tenant, a.Params.Text, a.Changed.Text, a.Params.Name, a.Params.Email, a.Params.Phone} {
		switch {
		case value == "":
		case strings.Contains(text, value):
			score += 3
		case strings.Contains(r.Key, value):
			score++
		}
	}
	for _, value := range r.Params {
		if isAmount(value, a.Params.Amount) || isAmount(value, a.Changed.Amount) {
			return score + 3
		}
	}
	return score
}

func (a *account) likelihood(r *history.Request, e *history.Effect) (score int) {
	const recent = 50 // keeps a flood of effects from costing its square
	if text := paramText(r.Params); slices.ContainsFunc(a.effects[max(0, len(a.effects)-recent):], func(own *history.Effect) bool { return names(text, own) }) {
		score++ // it builds on one of this operation's effects, though a shared customer does so too
	}
	if e != nil && slices.ContainsFunc(a.claims, func(c history.Claim) bool { return names(c.Receipt, e) }) {
		score += 2
	}
	if r.Delivery != 0 && a.h.Delivery(r.Delivery).Operation == a.N {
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
