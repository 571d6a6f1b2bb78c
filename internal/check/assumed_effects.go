package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/result"
)

// assumedEffects finds a clean run with several effects that are alike, where no expect says that they are meant.
func assumedEffects(a *account) []result.Finding {
	if !a.faultless() {
		return nil
	}
	var findings []result.Finding
	for _, kind := range a.h.Setting.Assumed {
		made := a.made(kind, end)
		if len(made) < 2 {
			continue
		}
		var requests []int
		for _, e := range made {
			requests = append(requests, e.Request)
		}
		findings = append(findings, result.Finding{
			Message:  fmt.Sprintf("%s without a fault, and no expect says so", count(len(made), kind)),
			Observed: "With no fault, one delivery made several that are alike in all that follows the operation.",
			Requests: slices.Compact(requests), Cause: "assumed-effects",
			Inferred: "They may be parts of the operation, or one thing done twice, as by a hedged request.",
			Mend:     fmt.Sprintf("Say how many there should be: expect: {%s: %d} if all are meant, or else expect: {%s: 1}.", kind, len(made), kind),
		})
	}
	return findings
}
