package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// wrongReceipt finds a confirmation whose receipt is not that of the operation's effect.
// With no effect at all, it is a false success instead.
func wrongReceipt(a *account) []result.Finding {
	for _, c := range a.claims {
		if c.State != history.Confirmed || c.Receipt == "" || a.aboutChange(c) || len(a.effects) == 0 || a.owns(c.Receipt) || a.namesRow(c.Receipt) {
			continue
		}
		if r := a.declinedLater(c.At); r != nil && hasWord(r.Response.Body, c.Receipt) {
			continue // the destination gave out that id
		}
		effect := a.effects[len(a.effects)-1]
		return one(result.Finding{
			Message:  fmt.Sprintf("the receipt is %s, but the %s is %s", c.Receipt, effect.Kind, effect.ID),
			Observed: fmt.Sprintf("%s. %s, with the receipt %q.", a.tell(a.h.Request(effect.Request)), said(c), c.Receipt),
			Requests: []int{effect.Request},
			Cause:    "receipt-of-another",
			Inferred: "The receipt is made up, or comes from a look-up that does not pick out this operation.",
			Mend:     "Keep the id that the destination gave. Send the operation's own reference with the write, and match on it when looking up.",
		})
	}
	return nil
}

// owns reports whether a receipt names the operation's effect or its object, or an effect
// that may as well be the operation's and that the other operation does not claim.
func (a *account) owns(receipt string) bool {
	effects := slices.Concat(a.effects, a.free)
	if a.sibling != nil {
		effects = slices.Concat(effects, a.sibling.effects, a.sibling.free)
	}
	if slices.ContainsFunc(effects, func(e *history.Effect) bool { return names(receipt, e) || hasWord(receipt, e.Parent) }) {
		return true
	}
	for _, other := range a.others {
		for _, e := range other.effects {
			if other.guessed[e.N] && names(receipt, e) {
				return !slices.ContainsFunc(other.claims, func(c history.Claim) bool { return names(c.Receipt, e) })
			}
		}
	}
	return false
}
