package judge

import (
	"strconv"

	"github.com/retrydrill/retrydrill/internal/attribute"
)

// retryAfterIgnored finds a retry that came clearly sooner than the destination asked.
func retryAfterIgnored(a *attribute.Account) []Finding {
	for _, loop := range a.Loops() {
		for i, earlier := range loop[:len(loop)-1] {
			asked, _ := strconv.ParseFloat(earlier.Response.Header["Retry-After"], 64)
			if asked > 0 && !earlier.Lost && loop[i+1].Arrived.Since(earlier.Answered).Seconds() < 0.9*asked {
				return one(Finding{Kind: earlier.Kind, Attempts: loop[i : i+2]})
			}
		}
	}
	return nil
}
