package check

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/result"
)

// atOnceMs is the longest gap that counts as no pause.
const atOnceMs = 20

// noBackoff finds a retry loop that mostly does not pause. One retry at once is common and harmless,
// and a client's own resend after a reused connection died is not the loop's doing.
func noBackoff(a *account) []result.Finding {
	for _, run := range a.runs() {
		retries, atOnce := 0, 0
		for i, earlier := range run[:len(run)-1] {
			if (earlier.Lost && earlier.Reused) || succeeded(earlier) {
				continue
			}
			retries++
			if earlier.Answered.Before(run[i+1].Arrived) && run[i+1].Arrived.Ms-earlier.Answered.Ms < atOnceMs {
				atOnce++
			}
		}
		if atOnce >= 2 && 4*atOnce >= 3*retries {
			return one(result.Finding{
				Message:  "retries come without a pause",
				Observed: fmt.Sprintf("%d of %d retries of %s came within %d ms.", atOnce, retries, run[0].Route, atOnceMs),
				Requests: numbers(run[0], run[len(run)-1]), Cause: "no-backoff",
				Inferred: "The retry loop has no backoff.", Mend: "Wait between attempts, longer each time and with jitter.",
			})
		}
	}
	return nil
}
