package check

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/result"
)

// retryStorm finds more attempts at one write in one delivery than the limit.
func retryStorm(a *account) []result.Finding {
	for _, run := range a.runs() {
		if len(run) <= a.h.Setting.MaxAttempts {
			continue
		}
		first, last := run[0], run[len(run)-1]
		return one(result.Finding{
			Message: fmt.Sprintf("more than %d attempts at one write in one delivery", a.h.Setting.MaxAttempts),
			Observed: fmt.Sprintf("Worker %s sent %s %d times in %.0f ms. The first %s.",
				first.Worker, first.Route, len(run), last.Arrived.Ms-first.Arrived.Ms, a.fate(first)),
			Requests: numbers(first, last), Cause: "unbounded-retries",
			Inferred: "The retry loop has no limit, or several layers each retry. That makes an outage worse.",
			Mend:     "Retry at one layer, a few times, with exponential backoff and jitter; then leave the operation for later.",
		})
	}
	return nil
}
