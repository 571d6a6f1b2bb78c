package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// stuckOperation finds an operation that settled without a required effect. That breaks a promise to finish.
// Otherwise it is a warning, and only if the target could know that the effect was not made, and has not said so.
func stuckOperation(a *account) []result.Finding {
	if !a.unfinished() || a.mayStillFinish() || a.revision {
		return nil
	}
	missing, last, c := a.missing(end)[0], a.lastAttempt(end), a.lastClaim()
	f := result.Finding{
		Message:  fmt.Sprintf("left unfinished, with %d of %s", a.done(missing, end), count(missing.Min, missing.Kind)),
		Observed: fmt.Sprintf("Nothing was sent. After settling: %s.", said(c)),
		Requests: numbers(last), Cause: "never-resumed",
		Inferred: "The operation is marked as started, or its error is stored, so that a later delivery does not send it.",
		Mend:     "Where nothing can have happened (no connection, a 503, a 429), send again or say failed, and store no such error as the result.",
	}
	if a.isAboutMail(f) {
		f.Mend = "Where no mail can have been taken (no connection, a 4xx), send again or say failed, and store no such error as the result."
	}
	if last != nil {
		f.Observed = fmt.Sprintf("%s. After settling: %s.", a.tell(last), said(c))
	}
	if a.isOwn(missing.Kind) {
		f.Observed = fmt.Sprintf("The last reading showed %s. After settling: %s.", tellRows(a.h.LastReading(a.N, missing.Kind)), said(c))
		f.Inferred = "The operation is marked as started, or its error is stored, so that a later delivery does not write the row."
		f.Mend = "Mark the operation in the row's own transaction, or free its key when the work is given up."
	}
	promise, knowable := a.h.Setting.Promise, a.couldKnow()
	switch {
	case promise.MustFinish():
		f.Severity = result.Violation
		f.Observed += fmt.Sprintf(" The promise is %s.", promise)
	case !knowable || c.State == history.Failed || c.State == history.Confirmed:
		return nil
	default:
		return one(f)
	}
	if !knowable || c.State == history.Failed {
		f.Cause, f.Inferred = "given-up", "The target stopped trying, or lost the work with its worker, and nothing took it up again."
		f.Mend = "Keep the operation until it is confirmed or declined, and resend it under its key."
		if a.isAboutMail(f) {
			f.Mend = "Keep the operation until it is confirmed or declined. SMTP cannot tell a repeat, so to resend what is in doubt takes promise: at-least-once."
		}
	}
	if a.marked(history.Watched) {
		f.Mend += " If a retry was still scheduled, set target.idle or raise timeouts.watch."
	}
	if a.marked(history.Killed) && a.h.Setting.Clock == "" {
		f.Mend += " If it waits for a dead worker's lock, set target.clock and target.lease."
	}
	f.Mend += " If it may stay unfinished, say promise: at-most-once."
	return one(f)
}

// mayStillFinish reports whether work on the operation is pending or scheduled, for all that the history shows.
func (a *account) mayStillFinish() bool {
	return a.marked(history.Doubt) || (a.lastClaim().State == history.Pending && !a.wentIdle())
}

// couldKnow reports whether the target could know, of every write, whether it was made.
func (a *account) couldKnow() bool {
	if a.h.Interrupted() {
		return false
	}
	attempts := a.attempts
	if a.mayBeFaulted {
		for _, other := range a.others {
			attempts = slices.Concat(attempts, other.attempts)
		}
	}
	for _, last := range a.lastAttempts(end) {
		if succeeded(last) {
			attempts = slices.DeleteFunc(slices.Clone(attempts), func(r *history.Request) bool {
				return sameWrite(r, last) && slices.Contains(a.attempts, r)
			})
		}
	}
	return !slices.ContainsFunc(attempts, func(r *history.Request) bool { return !r.Refused && !succeeded(r) && !partlyRefused(r) })
}
