package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// The forms of left-unknown.
const (
	CouldResend Form = iota
	CouldLookUp
)

// leftUnknown finds an operation that stayed unknown though the contract offered a safe way to find out.
func leftUnknown(a *attribute.Account) []Finding {
	c, last := a.LastClaim(), a.LastAttempt(end)
	// A write that was repeated and answered is not what is unknown, if another one is in doubt.
	if inDoubt := keep(a.LastAttempts(end), (*history.Request).Doubtful); len(inDoubt) > 0 && last.Succeeded() {
		last = inDoubt[0]
	}
	if !a.Settled() || c.State != history.Unknown || c.Failed || last == nil || a.Refusal(end) != nil {
		return nil
	}
	// A target that was told "still in flight" has tried the safe way, and one that was told of a refused entry has found out.
	// To repeat what costs nothing would tell nothing of what counts.
	if last.Outcome == history.Conflicted || last.PartlyRefused() || (last.Succeeded() && a.MayRepeatFreely(last)) {
		return nil
	}
	contract, first := a.H.Setting.Contract(last.Destination), a.Attempts[slices.IndexFunc(a.Attempts, last.SameWrite)]
	live := last.Key != "" && (contract.Retention == 0 || c.At.Jumped-first.Arrived.Jumped < contract.Retention*0.9)
	storedError := last.Response.Status == 500 || (last.InDoubt && !last.Lost && last.Response.Status/100 == 2) // some come inside a success
	f := Finding{Kind: last.Kind, Claim: c, Attempts: []*history.Request{last}}
	switch {
	case live && !storedError:
	case slices.Contains(contract.Findable, last.Kind) && !slices.Contains(contract.Unlisted, last.Route) && len(a.Made(last.Kind, c.At)) > 0:
		f.Form = CouldLookUp
	default:
		return nil
	}
	return one(f)
}
