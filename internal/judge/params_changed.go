package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/result"
)

// paramsChanged finds a retry whose parameters differ from those of the attempt that it repeats.
// After a definite refusal, a new attempt under a new key repeats nothing.
func paramsChanged(a *account) []result.Finding {
	for earlier, retry := range a.retries {
		sameKey := retry.Key != "" && retry.Key == earlier.Key
		mustMatch := sameKey || (inDoubt(earlier) && !a.mayRepeat() && !a.mayRepeatFreely(retry))
		if !mustMatch || regrouped(earlier, retry) || maps.Equal(earlier.Params, retry.Params) {
			continue
		}
		fields := slices.Concat(slices.Sorted(maps.Keys(earlier.Params)), slices.Sorted(maps.Keys(retry.Params)))
		field := fields[max(0, slices.IndexFunc(fields, func(name string) bool { return earlier.Params[name] != retry.Params[name] }))]
		return one(result.Finding{
			Message:  "a retry had other parameters",
			Observed: fmt.Sprintf("%s had %s = %q; the next had %q.", a.name(earlier), field, shortened(earlier.Params[field]), shortened(retry.Params[field])),
			Requests: numbers(earlier, retry), Cause: "params-changed",
			Inferred: "The request is built anew for each attempt, with something in it that changes, such as the time.",
			Mend:     "Build every attempt from the stored parameters.",
		})
	}
	return nil
}
