package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// The forms of lost-operation.
const (
	AcceptedThenAbsent Form = iota
	EffectWithoutRecord
	PendingWhileIdle
)

// lostOperation finds an operation that the target has forgotten, though it has an effect or was accepted or confirmed.
// An accepted one that lacks its effect while the target says that no work is left is lost too: nothing will finish it.
func lostOperation(a *attribute.Account) []Finding {
	status, last, missing := a.LastStatus(), a.LastAttempt(end), a.Missing(end)
	decisive, _ := a.Decisive()
	accepted := slices.IndexFunc(a.Claims, func(c history.Claim) bool {
		return !a.AboutChange(c) && (c.State == history.Confirmed || c.State == history.Pending)
	})
	// Without a status, a job that gave up after an answer looks the same as one that is lost.
	mayHaveGivenUp := !status.At.Happened() && last != nil && !a.Stopped(last)
	switch {
	case !a.Settled():
	case status.State == history.Absent && len(decisive) > 0:
		return one(Finding{Form: EffectWithoutRecord, Kind: decisive[0].Kind, Effect: decisive[0]})
	case status.State == history.Absent && accepted >= 0:
		return one(Finding{Claim: a.Claims[accepted]})
	case a.Abandoned() && a.WentIdle() && len(missing) > 0 && !mayHaveGivenUp:
		return one(Finding{Form: PendingWhileIdle, Kind: missing[0].Kind, Claim: a.LastReply()})
	}
	return nil
}
