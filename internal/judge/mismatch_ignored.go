package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// The forms of mismatch-ignored.
const (
	ChangeConfirmed Form = iota
	ChangeOffered
	ChangeDropped
	RevisionDropped
)

// mismatchIgnored finds changed parameters that the target neither refused nor, under on_change: revise, carried out.
// Accepting them for later is only a warning, since a queue's publisher cannot refuse.
func mismatchIgnored(a *attribute.Account) (warnings []Finding) {
	if a.Revision {
		if !a.Unfinished() || a.MayStillFinish() || (a.Hindered() && !a.H.Setting.Promise.MustFinish()) {
			return nil
		}
		return one(Finding{Form: RevisionDropped, Kind: a.Missing(end)[0].Kind, Claim: a.LastReply()})
	}
	for i, c := range a.Claims {
		if !a.AboutChange(c) {
			continue
		}
		switch refusedLater := refusedInStatus(a, i); {
		case offersAnew(a, c) && (c.Inferred || c.State != history.Confirmed):
			warnings = one(Finding{Form: ChangeOffered, Severity: result.Warning, Claim: c})
		case c.State == history.Confirmed && (!c.Inferred || !refusedLater):
			return one(Finding{Claim: c})
		case c.State == history.Pending && !refusedLater && a.Settled() && !slices.ContainsFunc(a.Effects, a.IsWrong):
			warnings = one(Finding{Form: ChangeDropped, Severity: result.Warning, Claim: c})
		}
	}
	return warnings
}

// refusedInStatus reports whether a status refuses the change that a claim replies to, before the next delivery.
func refusedInStatus(a *attribute.Account, claim int) bool {
	next := a.NextDelivery(a.Claims[claim].At)
	return slices.ContainsFunc(a.Claims[claim+1:], func(c history.Claim) bool {
		return c.IsStatus() && (c.State == history.Rejected || c.State == history.Failed) && c.At.Before(next)
	})
}

// offersAnew reports whether a reply shows the payer something that its own delivery made.
func offersAnew(a *attribute.Account, c history.Claim) bool {
	return c.Offer != "" && slices.ContainsFunc(a.Free, func(e *history.Effect) bool { return !e.Update && a.RepliesToMaker(c, e) })
}
