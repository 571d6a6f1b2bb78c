package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// The forms of wrong-receipt.
const (
	ForeignReceipt Form = iota
	UnpaidReceipt
)

// wrongReceipt finds a confirmation whose receipt is not that of the operation's effect, or is that of something
// that was never paid while something else was. With no effect at all, it is a false success instead.
func wrongReceipt(a *attribute.Account) []Finding {
	sent := keep(a.Effects, func(e *history.Effect) bool { return !e.Own() })
	for _, c := range a.Claims {
		if c.State != history.Confirmed || c.Receipt == "" || a.AboutChange(c) || len(sent) == 0 {
			continue
		}
		if r := a.DeclinedLater(c.At); r != nil && content.HasWord(r.Response.Body, c.Receipt) {
			continue // the destination gave out that id
		}
		named, paid := namedBy(a, c.Receipt), keep(sent, a.MovedMoney)
		unpaid := keep(named, a.Unpaid)
		// Other effects may name the same unpaid object, as its updates do.
		isBeside := func(e *history.Effect) bool { return !a.Unpaid(e) && (!e.Free || e.Unconfirmed) && !e.Update }
		switch {
		case len(unpaid) > 0 && len(paid) > 0 && !slices.ContainsFunc(named, isBeside):
			return one(Finding{Form: UnpaidReceipt, Kind: paid[0].Kind, Effect: paid[0], Original: unpaid[0], Claim: c})
		case len(named) == 0 && !namesRow(a, c.Receipt) && !mayBeOurs(a, c.Receipt):
			return one(Finding{Kind: sent[len(sent)-1].Kind, Effect: sent[len(sent)-1], Claim: c})
		}
	}
	return nil
}

// namedBy returns the effects at destinations that a receipt names, or whose object it names.
func namedBy(a *attribute.Account, receipt string) []*history.Effect {
	effects := a.All()
	if a.Sibling != nil {
		effects = append(effects, a.Sibling.All()...)
	}
	return keep(effects, func(e *history.Effect) bool {
		return !e.Own() && (content.Names(receipt, e) || content.HasWord(receipt, e.Parent))
	})
}

func namesRow(a *attribute.Account, receipt string) bool {
	return slices.ContainsFunc(a.H.Readings, func(r history.Reading) bool {
		return r.Operation == a.N && slices.ContainsFunc(r.Rows, func(row history.Row) bool { return content.HasWord(row.Text, receipt) })
	})
}

// mayBeOurs reports whether a receipt names an effect that may as well be this operation's, and that the other does not claim.
func mayBeOurs(a *attribute.Account, receipt string) bool {
	for _, other := range a.Others {
		for _, e := range other.Effects {
			if other.Interchangeable(e) && content.Names(receipt, e) {
				return !slices.ContainsFunc(other.Claims, func(c history.Claim) bool { return content.Names(c.Receipt, e) })
			}
		}
	}
	return false
}
