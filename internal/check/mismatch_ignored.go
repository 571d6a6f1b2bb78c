package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// mismatchIgnored finds "confirmed" in reply to a delivery with changed parameters.
// An inferred one stands unless the status refuses the change before the next delivery.
func mismatchIgnored(a *account) []result.Finding {
	for i, c := range a.claims {
		if c.State != history.Confirmed || !a.h.Changed(c) {
			continue
		}
		if c.Inferred && slices.ContainsFunc(a.claims[i+1:], func(later history.Claim) bool {
			return later.IsStatus() && (later.State == history.Rejected || later.State == history.Failed) && !a.deliveredBetween(c.At, later.At)
		}) {
			continue
		}
		return one(result.Finding{
			Message: "a delivery with changed parameters was confirmed",
			Observed: fmt.Sprintf("The operation has the amount %d and the text %q. Delivery %d had the same id, with %d and %q. %s.",
				a.Params.Amount, a.Params.Text, c.Delivery, a.Changed.Amount, a.Changed.Text, said(c)),
			Cause:    "params-not-compared",
			Inferred: "A repeated id is not compared with the parameters that it first came with, so the caller believes that the new ones took effect.",
			Mend:     "Store the parameters with the operation, and answer rejected (or a 4xx, or a non-zero exit) when they differ.",
		})
	}
	return nil
}
