package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// brokenConversation finds a request that the scripted model answered, and a real one would have refused.
func brokenConversation(a *attribute.Account) []Finding {
	for _, r := range a.TurnsBetween(history.Moment{}, end) {
		if r.Turn.Unpaired != "" {
			return one(Finding{Attempts: []*history.Request{r}})
		}
	}
	return nil
}
