package check

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// summary tells how the operation ended. That of a revision covers the original too.
func (a *account) summary() result.Operation {
	last := a.lastClaim().State
	summary := result.Operation{
		N: a.N, ID: a.ID, Tenant: a.Tenant, Effects: []int{},
		Saw:        a.h.Latest(a.N, func(c history.Claim) bool { return !c.IsStatus() }),
		Stored:     a.h.LastStatus(a.N),
		Unknown:    last == history.Unknown || (last == history.Pending && !a.doneSilently()),
		Unfinished: a.unfinished(),
	}
	for _, owner := range []*account{a.sibling, a} {
		if owner == nil {
			continue
		}
		for _, e := range slices.Concat(owner.effects, owner.free) {
			summary.Effects = append(summary.Effects, e.N)
		}
		_, extra := owner.extra(slices.DeleteFunc(slices.Clone(owner.effects), owner.editsOriginal))
		for _, e := range extra {
			summary.Extra = append(summary.Extra, e.N)
		}
	}
	rows, extraRows := a.rowNumbers()
	summary.Effects, summary.Extra = append(summary.Effects, rows...), append(summary.Extra, extraRows...)
	slices.Sort(summary.Effects)
	slices.Sort(summary.Extra)
	if i := slices.IndexFunc(a.attempts, inDoubt); i >= 0 && !summary.Unknown {
		since := a.attempts[i].Arrived
		if j := slices.IndexFunc(a.claims, func(c history.Claim) bool { return since.Before(c.At) && c.State == last }); j >= 0 {
			summary.ReconcileMs = a.claims[j].At.Ms - since.Ms
		}
	}
	return summary
}

// abandoned reports whether the target accepted the operation and still calls it pending after settling,
// though the next move is not the customer's.
func (a *account) abandoned() bool {
	awaitsCustomer := a.refusal(end) != nil && slices.ContainsFunc(a.attempts, func(r *history.Request) bool { return r.AwaitsCustomer })
	return a.settled() && a.lastReply().State == history.Pending && a.lastClaim().State == history.Pending && !awaitsCustomer
}

// doneSilently reports whether a target without a status action has nothing left to do for the operation.
func (a *account) doneSilently() bool {
	return !a.lastStatus().At.Happened() && a.hasEffect() && len(a.missing(end)) == 0
}

// wentIdle reports whether the idle action said that no work was left, after the operation's last delivery.
func (a *account) wentIdle() bool {
	return a.markBetween(history.Idle, a.lastReply().At, end)
}

// doubt says why the operation's history cannot show that the target is safe, if it cannot.
func (a *account) doubt() string {
	return cmp.Or(a.readingDoubt(), expiryDoubt(a), a.confirmationDoubt(), a.pendingDoubt())
}

func (a *account) pendingDoubt() string {
	silent := !a.lastStatus().At.Happened()
	gaveUp := silent && (a.wentIdle() || a.refusal(end) != nil)
	mustFinish := a.h.Setting.Promise.MustFinish() || a.revision
	overdue := mustFinish && a.unfinished() && a.lastClaim().State == history.Pending && !a.wentIdle()
	if !overdue && (!a.abandoned() || a.doneSilently() || gaveUp) {
		return ""
	}
	if silent {
		return "The operation was accepted (pending), but its effect had not come by the deadline. " +
			"Add target.status or target.idle, so that the harness can tell a job that gave up from one that is lost."
	}
	if a.wentIdle() {
		return "The operation is still pending, though the idle action says that no work is left, so nothing will finish it. " +
			"Keep its job until the outcome is stored, or name the reconciler in target.recover. If a job does remain, mend target.idle."
	}
	advice := "The operation was accepted and was still pending at the deadline. If the target needs longer, raise " +
		"timeouts.settle; if it waits for a lock to expire, set target.clock and target.lease; if it waits for a " +
		"redelivery, it should say unknown, not pending."
	if a.marked(history.Watched) {
		advice += " If nothing will finish it, as when a webhook was answered and not acted on, set target.idle: a lost operation then shows."
	}
	return advice
}
