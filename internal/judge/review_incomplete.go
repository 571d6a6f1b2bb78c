package check

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// reviewIncomplete finds an unresolved operation whose status does not give an operator enough to go on.
func reviewIncomplete(a *account) []result.Finding {
	for _, c := range a.claims {
		if !c.Review {
			continue
		}
		reply := a.latest(func(reply history.Claim) bool { return !reply.IsStatus() && reply.At.Before(c.At) })
		stillWorking := c.State == history.Pending && reply.State == history.Pending
		if c.State == history.Confirmed || c.State == history.Failed || stillWorking {
			continue
		}
		var lacks []string
		if c.Attempts == "" {
			lacks = append(lacks, "attempts")
		}
		if c.Evidence == "" {
			lacks = append(lacks, "evidence")
		}
		if !a.shownIn(c.Text) {
			lacks = append(lacks, "the amount or the text")
		}
		if len(lacks) > 0 {
			return one(result.Finding{
				Message:  "the status of an unresolved operation lacks " + strings.Join(lacks, ", "),
				Observed: fmt.Sprintf("Responses were lost and look-ups were down. %s.", said(c)),
				Cause:    "nothing-to-review", Inferred: "An operator could not tell what was sent, how often, or what came back.",
				Mend: "Store the parameters, and each attempt with its error, and show them in the status. " +
					"If they are there under other names, set target.claim.attempts and target.claim.evidence.",
			})
		}
	}
	return nil
}

// shownIn reports whether a text holds the operation's text or its amount, in any unit.
func (a *account) shownIn(text string) bool {
	inUnits, inCents := strconv.FormatFloat(float64(a.Params.Amount)/100, 'f', -1, 64), strconv.Itoa(a.Params.Amount*100)
	return strings.Contains(text, a.Params.Text) ||
		hasWord(text, strconv.Itoa(a.Params.Amount)) || hasWord(text, inUnits) || hasWord(text, inCents)
}
