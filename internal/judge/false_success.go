package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// The forms of false-success.
const (
	EffectMissing Form = iota
	FailureIgnored
)

// falseSuccess finds "confirmed" while a required effect is missing, once for each kind.
// A stated claim is judged when it is made. An inferred one is judged after settling, unless the target has
// since stated something else: exit 0 or HTTP 200 may only have meant "taken".
func falseSuccess(a *attribute.Account) (findings []Finding) {
	add := func(kind string, c history.Claim, at history.Moment) {
		if !hasKind(findings, kind) {
			findings = append(findings, Finding{Kind: kind, Claim: c, At: at})
		}
	}
	retracts := func(c history.Claim) bool {
		return !c.Inferred && !a.AboutChange(c) && c.State != history.Confirmed && c.State != history.Absent
	}
	for i, c := range a.Claims {
		if c.State != history.Confirmed || a.AboutChange(c) || a.DeclinedLater(c.At) != nil {
			continue
		}
		// A status may still be about the original while the revision is under way, or if that was not accepted.
		aboutOriginal := a.Revision && c.IsStatus()
		if !c.Inferred && !aboutOriginal {
			for _, missing := range a.Missing(c.At) {
				// A notice may be sent once the operation is done.
				if !a.FollowsWebhook(missing, c.At) && !a.LacksOnlySideNotices(missing.Kind, c.At) {
					add(missing.Kind, c, c.At)
				}
			}
		}
		if !a.Settled() || a.DeclinedLater(end) != nil || (aboutOriginal && a.LastReply().State != history.Pending) || slices.ContainsFunc(a.Claims[i+1:], retracts) {
			continue
		}
		for _, missing := range a.Missing(end) {
			if !a.FollowsWebhook(missing, end) || a.Refusal(end) == nil {
				add(missing.Kind, c, end)
			}
		}
	}
	if findings == nil {
		return failureIgnored(a)
	}
	return findings
}

// failureIgnored finds a last status of "confirmed" though the target acknowledged the news that its write had failed.
func failureIgnored(a *attribute.Account) []Finding {
	status, missing := a.LastStatus(), a.Missing(end)
	r := a.DeclinedLater(status.At)
	if r == nil || !a.Settled() || status.State != history.Confirmed || len(missing) == 0 || !slices.ContainsFunc(a.H.Webhooks, func(w history.Webhook) bool {
		return w.Effect == 0 && w.Status/100 == 2 && r.Arrived.Before(w.Sent) && w.Ended.Before(status.At)
	}) {
		return nil
	}
	return one(Finding{Form: FailureIgnored, Kind: missing[0].Kind, Claim: status, At: end, Attempts: []*history.Request{r}})
}
