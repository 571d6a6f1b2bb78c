package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// wrongRows finds an own effect of a kind that must not occur, or one that changed parameters have overwritten.
func wrongRows(a *account) []result.Finding {
	for _, expected := range a.ownExpectations() {
		last := a.h.LastReading(a.N, expected.Kind)
		if expected.Max == 0 && last.Count > 0 {
			return one(result.Finding{
				Message:  fmt.Sprintf("an effect of the kind %q, which the operation does not call for", expected.Kind),
				Observed: fmt.Sprintf("The last reading showed %s. The operation calls for: %s.", tellRows(last), a.kinds()), Cause: "unexpected-kind",
				Inferred: "Either the target does something that it should not, or the expectation is incomplete.",
				Mend:     fmt.Sprintf("If it is intended, allow it under expect, with %s: {min: 0, max: 1} or {undoes: ...}.", expected.Kind),
			})
		}
		if a.overwritten(last) {
			return one(result.Finding{
				Message: fmt.Sprintf("the %s has parameters that nobody authorised", expected.Kind),
				Observed: fmt.Sprintf("The %s had the amount or the text of the operation. After a delivery with changed parameters, it has that one's: %s.",
					expected.Kind, shortened(last.Rows[0].Text)),
				Cause: "unauthorised-params", Inferred: "A repeat overwrites the row, as an upsert does, without comparing its parameters first.",
				Mend: "Store the parameters with the operation, and reject a delivery whose parameters differ before writing anything.",
			})
		}
	}
	return nil
}

// overwritten reports whether the last reading has the changed parameters in place of the original ones that an earlier reading had.
func (a *account) overwritten(last history.Reading) bool {
	return a.sibling == nil && last.Count == len(last.Rows) && shows(last, a.Changed) && !shows(last, a.Params) &&
		slices.ContainsFunc(a.h.ReadingsOf(a.N, last.Kind), func(r history.Reading) bool { return shows(r, a.Params) && !shows(r, a.Changed) })
}

// mergedRows finds an operation that has no row while another has, where only rows show that an operation happened.
func mergedRows(a *account) []result.Finding {
	if _, has := a.requiredRows(); has || !a.onlyRows() || !a.settled() || a.revision || len(a.missing(end)) == 0 || a.hindered() {
		return nil
	}
	for _, other := range a.others {
		theirs, has := other.requiredRows()
		if !has {
			continue
		}
		f := result.Finding{
			Message:  fmt.Sprintf("2 operations, %s", count(theirs.Count, theirs.Kind)),
			Observed: fmt.Sprintf("Operation %s has %s. Operation %s has nothing of its own. %s.", other.label(a), tellRows(theirs), a.label(other), said(a.lastClaim())),
			Cause:    "identity-from-content",
			Inferred: "Two operations are taken for one because their parameters are equal, or because they ran at the same time.",
			Mend:     "Tell operations apart by (tenant, id); never by their content or the time.",
		}
		if a.ID == other.ID {
			f.Cause, f.Inferred = "tenant-left-out", "The operation's identity or key leaves out the tenant."
		}
		return one(f)
	}
	return nil
}
