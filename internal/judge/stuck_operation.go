package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// stuckOperation finds an operation that settled without a required effect. That breaks a promise to finish.
// Otherwise it is a warning, unless the target has said how the operation ended.
func stuckOperation(a *attribute.Account) []Finding {
	if !a.Unfinished() || a.Revision || a.H.Marked(history.Doubt) {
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
