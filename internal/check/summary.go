package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func (a *account) summary() result.Operation {
	last := a.h.LastClaim(a.N).State
	summary := result.Operation{
		N: a.N, ID: a.ID, Tenant: a.Tenant, Effects: []int{},
		Saw:     a.h.Latest(a.N, func(c history.Claim) bool { return !c.IsStatus() }),
		Stored:  a.h.LastStatus(a.N),
		Unknown: last == history.Unknown || (last == history.Pending && !a.doneSilently()),
	}
	t := tally{}
	for _, e := range a.effects {
		summary.Effects = append(summary.Effects, e.N)
		if !a.takes(t, e) {
			summary.Extra = append(summary.Extra, e.N)
		}
	}
	if i := slices.IndexFunc(a.attempts, unanswered); i >= 0 && !summary.Unknown {
		since := a.attempts[i].Arrived
		if j := slices.IndexFunc(a.claims, func(c history.Claim) bool { return since.Before(c.At) && c.State == last }); j >= 0 {
			summary.ReconcileMs = a.claims[j].At.Ms - since.Ms
		}
	}
	return summary
}

// unanswered reports whether an attempt left its sender unable to know if it had committed.
func unanswered(r *history.Request) bool {
	return r.Lost || (r.Response.Status >= 500 && r.Outcome != history.Unavailable)
}

// declined reports whether the destination refused an attempt for good, now or as a replay of that refusal.
func declined(r *history.Request) bool {
	return r != nil && (r.Outcome == history.Declined || (r.Outcome == history.Replayed && r.Response.Status/100 == 4))
}

// abandoned reports whether the target accepted the operation and still calls it pending after settling.
func (a *account) abandoned() bool {
	return a.settled() && a.h.LastReply(a.N).State == history.Pending && a.h.LastClaim(a.N).State == history.Pending
}

// doneSilently reports whether a target without a status action has nothing left to do for the operation.
func (a *account) doneSilently() bool {
	return !a.h.LastStatus(a.N).At.Happened() && len(a.effects) > 0 && len(a.missing(history.Moment{})) == 0
}

// wentIdle reports whether the idle action said that no work was left, after the operation's last delivery.
func (a *account) wentIdle() bool {
	return a.markBetween(history.Idle, a.h.LastReply(a.N).At, history.Moment{})
}

func (a *account) doubt() string {
	if doubt := expiryDoubt(a); doubt != "" {
		return doubt
	}
	silent := !a.h.LastStatus(a.N).At.Happened()
	if !a.abandoned() || a.doneSilently() || (silent && (a.wentIdle() || declined(a.lastAttempt(history.Moment{})))) {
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
	return "The operation was accepted and was still pending at the deadline. If the target needs longer, raise " +
		"timeouts.settle; if it waits for a lock to expire, set target.clock and target.lease; if it waits for a " +
		"redelivery, it should say unknown, not pending."
}
