package check

import (
	"fmt"
	"strconv"

	"github.com/retrydrill/retrydrill/internal/result"
)

// retryAfterIgnored finds a retry that came clearly sooner than the destination asked.
func retryAfterIgnored(a *account) []result.Finding {
	for _, run := range a.runs() {
		for i, earlier := range run[:len(run)-1] {
			retry := run[i+1]
			asked, _ := strconv.ParseFloat(earlier.Response.Header["Retry-After"], 64)
			waited := (retry.Arrived.Ms-earlier.Answered.Ms)/1000 + retry.Arrived.Jumped - earlier.Answered.Jumped
			if asked > 0 && !earlier.Lost && waited < 0.9*asked {
				return one(result.Finding{
					Message:  "a retry came before Retry-After had passed",
					Observed: fmt.Sprintf("%s, with Retry-After: %g. The next came after %.0f ms.", a.tell(earlier), asked, waited*1000),
					Requests: numbers(earlier, retry), Cause: "retry-after-ignored",
					Inferred: "The backoff does not read the header.", Mend: "Wait at least as long as Retry-After says.",
				})
			}
		}
	}
	return nil
}
