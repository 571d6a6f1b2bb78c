package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// mismatchIgnored finds changed parameters that the target neither refused nor, under on_change: revise, carried out.
// Accepting them for later is only a warning, since a queue's publisher cannot refuse.
func mismatchIgnored(a *account) []result.Finding {
	if a.revision {
		return revisionDropped(a)
	}
	var warnings []result.Finding
	for i, c := range a.claims {
		if !a.aboutChange(c) {
			continue
		}
		observed := fmt.Sprintf("%s. %s.", tellChange(a.Params, a.Changed, c.Delivery), said(c))
		switch refusedLater := a.refusedInStatus(i); {
		case a.offersAnew(c) && (c.Inferred || c.State != history.Confirmed):
			warnings = one(result.Finding{
				Message: "a delivery with changed parameters got something new to pay", Severity: result.Warning,
				Observed: observed + " It showed " + c.Offer + ", which the payer left unpaid.", Cause: "change-offered",
				Inferred: "A repeated id is not compared with its first parameters, so a customer could pay another amount for the same order.",
				Mend:     "If the id names an order with a fixed price, answer rejected when the parameters differ.",
			})
		case c.State == history.Confirmed && (!c.Inferred || !refusedLater):
			return one(result.Finding{
				Message: "a delivery with changed parameters was confirmed", Observed: observed, Cause: "params-not-compared",
				Inferred: "A repeated id is not compared with the parameters that it first came with, so the caller believes that the new ones took effect.",
				Mend:     "Store the parameters with the operation, and answer rejected (or a 4xx, or a non-zero exit) when they differ.",
			})
		case c.State == history.Pending && !refusedLater && a.settled() && !a.sentChange():
			warnings = one(result.Finding{
				Message: "a delivery with changed parameters was accepted, and then dropped", Severity: result.Warning,
				Observed: observed + " Nothing came of them, and no status refused them.", Cause: "change-dropped",
				Inferred: "The repeat is dropped by its id after it was accepted, so the caller may believe that the new parameters took effect.",
				Mend:     "Compare the parameters before accepting, if you can. Otherwise record the conflict where the caller or an operator sees it.",
			})
		}
	}
	return warnings
}

// refusedInStatus reports whether a status refuses the change that a claim replies to, before the next delivery.
func (a *account) refusedInStatus(claim int) bool {
	next := a.nextDelivery(a.claims[claim].At)
	return slices.ContainsFunc(a.claims[claim+1:], func(c history.Claim) bool {
		return c.IsStatus() && (c.State == history.Rejected || c.State == history.Failed) && c.At.Before(next)
	})
}

// sentChange reports whether an effect seems to have come of the changed parameters. Other rules judge that.
func (a *account) sentChange() bool {
	return slices.ContainsFunc(a.effects, func(e *history.Effect) bool { return a.wrong(e) != nil })
}

// revisionDropped finds a revision that did not happen, though no fault was in its way.
func revisionDropped(a *account) []result.Finding {
	if !a.unfinished() || a.mayStillFinish() || (a.hindered() && !a.h.Setting.Promise.MustFinish()) {
		return nil
	}
	last := a.lastAttempt(end)
	f := result.Finding{
		Message:  fmt.Sprintf("a revision did not happen: its %s is missing", a.missing(end)[0].Kind),
		Observed: fmt.Sprintf("%s. %s.", tellChange(a.sibling.Params, a.Params, a.deliveries[0].N), said(a.lastReply())),
		Requests: numbers(last), Cause: "revision-dropped",
		Inferred: "The record or the key goes by the id alone, so the revision was taken for a repeat.",
		Mend:     "Give each revision its own record and key. If a change should be refused, say target.on_change: reject.",
	}
	if last != nil {
		f.Observed += " " + a.tell(last) + "."
	}
	return one(f)
}

func tellChange(original, changed history.Params, delivery int) string {
	return fmt.Sprintf("The operation has the amount %d and the text %q. Delivery %d had the same id, with %d and %q",
		original.Amount, original.Text, delivery, changed.Amount, changed.Text)
}
