package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// The forms of stuck-operation.
const (
	Unfinished Form = iota
	PendingForEver
)

// stuckOperation finds an operation that settled without a required effect. That breaks a promise to finish.
// Otherwise it is a warning, unless the target has said how the operation ended. So is one that stays pending whatever time passes.
func stuckOperation(a *attribute.Account) []Finding {
	switch {
	case a.H.Marked(history.Doubt):
		return nil
	case a.Unfinished() && !a.Revision:
	case a.H.Marked(history.Stalled) && a.Abandoned() && a.LastStatus().At.Happened():
		return one(Finding{Form: PendingForEver, Claim: a.LastClaim(), At: end})
	default:
		return nil
	}
	f := Finding{Kind: a.Missing(end)[0].Kind, Claim: a.LastClaim(), At: end}
	switch {
	case a.H.Setting.Promise.MustFinish() && !a.MayStillFinish():
		f.Severity = result.Violation
	case f.Claim.State == history.Failed || f.Claim.State == history.Confirmed:
		return nil
	}
	return one(f)
}
