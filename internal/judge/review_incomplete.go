package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// What a status that is read for a review may lack.
const (
	ItsAttempts = "attempts"
	ItsEvidence = "evidence"
	ItsParams   = "params"
)

// reviewIncomplete finds an unresolved operation whose status does not give an operator enough to go on.
// It is a warning unless the config says where the status has those things.
func reviewIncomplete(a *attribute.Account) []Finding {
	for _, c := range keep(a.Claims, func(c history.Claim) bool { return c.Review }) {
		reply := a.Latest(func(reply history.Claim) bool { return !reply.IsStatus() && reply.At.Before(c.At) })
		stillWorking := c.State == history.Pending && reply.State == history.Pending
		if c.State == history.Confirmed || c.State == history.Failed || stillWorking {
			continue
		}
		has := map[string]bool{ItsAttempts: c.Attempts != "", ItsEvidence: c.Evidence != "", ItsParams: content.Shows(c.Text, a.Params)}
		f := Finding{Claim: c, Names: keep([]string{ItsAttempts, ItsEvidence, ItsParams}, func(name string) bool { return !has[name] })}
		if !a.H.Setting.Reviews {
			f.Severity = result.Warning
		}
		if len(f.Names) > 0 {
			return one(f)
		}
	}
	return nil
}
