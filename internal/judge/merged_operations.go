package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// mergedOperations finds an operation that has no effect of its own while another has, whatever it claims.
func mergedOperations(a *account) []result.Finding {
	i := slices.IndexFunc(a.others, func(other *account) bool { return len(other.required()) > 0 })
	if i < 0 || !a.settled() || a.revision || len(a.required()) > 0 || len(a.missing(end)) == 0 || a.hindered() {
		return nil
	}
	other, last := a.others[i], a.lastAttempt(end)
	effect := other.required()[0]
	if last != nil && last.Kind != effect.Kind && last.Outcome == history.Committed {
		last = nil
	}
	finding := result.Finding{
		Message:  fmt.Sprintf("2 operations, %s", count(len(other.made(effect.Kind, end)), effect.Kind)),
		Observed: fmt.Sprintf("Operation %s has %s. Operation %s has no %s of its own", other.label(a), effect.ID, a.label(other), effect.Kind),
		Requests: numbers(a.h.Request(effect.Request), last),
		Cause:    "identity-from-content",
		Inferred: "Two operations are taken for one because their parameters are equal, or because they ran at the same time.",
		Mend:     "Tell operations apart by (tenant, id), in the store, the key and look-ups; never by their content or the time.",
	}
	if last == nil {
		finding.Observed += ": none was sent for it."
	} else {
		finding.Observed += ": its last attempt " + a.fate(last) + "."
	}
	if a.ID == other.ID {
		finding.Cause, finding.Inferred = "tenant-left-out", "The operation's identity or key leaves out the tenant."
	} else if last != nil && last.Key != "" && last.Key == a.h.Request(effect.Request).Key {
		finding.Cause = "key-collision"
		finding.Inferred = "Both got the same key: it is made from the content, the time or a shared counter."
	}
	return one(finding)
}

// label names the operation so that it differs from another.
func (a *account) label(other *account) string {
	if a.ID == other.ID {
		return a.ID + " of " + a.Tenant
	}
	return a.ID
}
