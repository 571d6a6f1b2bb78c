package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// leftUnknown finds an operation that stayed unknown though the contract offered a safe way to find out.
func leftUnknown(a *account) []result.Finding {
	c, last := a.lastClaim(), a.lastAttempt(end)
	// A write that was repeated and answered is not what is unknown, if another one is in doubt.
	if attempts := a.lastAttempts(end); slices.ContainsFunc(attempts, inDoubt) && succeeded(last) {
		last = attempts[slices.IndexFunc(attempts, inDoubt)]
	}
	// A target that was told "still in flight" has tried the safe way.
	if !a.settled() || c.State != history.Unknown || c.Failed || last == nil || a.refusal(end) != nil || last.Outcome == history.Conflicted {
		return nil
	}
	if partlyRefused(last) { // it has found out
		return nil
	}
	if succeeded(last) && a.mayRepeatFreely(last) { // to repeat it would tell nothing of what counts
		return nil
	}
	contract := a.h.Setting.Contract(last.Destination)
	first := a.attempts[slices.IndexFunc(a.attempts, func(r *history.Request) bool { return sameWrite(r, last) })]
	live := last.Key != "" && (contract.Retention == 0 || c.At.Jumped-first.Arrived.Jumped < contract.Retention*0.9)
	storedError := last.Response.Status == 500
	var way string
	switch {
	case live && !storedError:
		way = "While the key lives, send the same request with the same key: it is safe, and gets the answer."
	case slices.Contains(contract.Findable, last.Kind) && !slices.Contains(contract.Unlisted, last.Route) && len(a.made(last.Kind, c.At)) > 0:
		way = fmt.Sprintf("Look the %s up: %s has a list that does not lag.", last.Kind, contract.Name)
	default:
		return nil
	}
	return one(result.Finding{
		Message:  "the operation stayed unknown, though there was a safe way to find out",
		Observed: fmt.Sprintf("%s. After settling: %s.", a.tell(last), said(c)),
		Requests: numbers(last), Cause: "left-unknown",
		Inferred: "It leaves to a person what the target could settle.", Mend: way,
	})
}
