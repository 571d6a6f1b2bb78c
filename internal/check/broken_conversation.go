package check

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// brokenConversation finds a request that the scripted model answered, and a real one would have refused.
func brokenConversation(a *account) []result.Finding {
	for _, r := range a.turnsBetween(history.Moment{}, end) {
		if r.Turn.Unpaired != "" {
			return one(result.Finding{
				Message:  "the agent sent a conversation that a real provider refuses",
				Observed: fmt.Sprintf("Worker %s asked the model for turn %d with %s.", r.Worker, r.Turn.N, r.Turn.Unpaired),
				Requests: numbers(r), Cause: "call-unpaired",
				Inferred: "The conversation was saved or trimmed between a call and its result. A stored one gets a 400 each time that it is resumed.",
				Mend:     "On resuming, give each open call a result first. When trimming, drop a call and its result together.",
			})
		}
	}
	return nil
}
