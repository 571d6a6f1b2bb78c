package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// AtOnceMs is the longest gap that counts as no pause.
const AtOnceMs = 20

// noBackoff finds a retry loop that mostly does not pause. One retry at once is common and harmless,
// and a client's own resend after a reused connection died is not the loop's doing.
func noBackoff(a *attribute.Account) []Finding {
	for _, loop := range a.Loops() {
		f := Finding{Kind: loop[0].Kind, Attempts: []*history.Request{loop[0], loop[len(loop)-1]}}
		for i, earlier := range loop[:len(loop)-1] {
			if (earlier.Lost && earlier.Reused) || earlier.Succeeded() {
				continue
			}
			f.Total++
			if earlier.Answered.Before(loop[i+1].Arrived) && loop[i+1].Arrived.Ms-earlier.Answered.Ms < AtOnceMs {
				f.Count++
			}
		}
		if f.Count >= 2 && 4*f.Count >= 3*f.Total {
			return one(f)
		}
	}
	return nil
}
