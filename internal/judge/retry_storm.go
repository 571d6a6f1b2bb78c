package judge

import (
	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// retryStorm finds more attempts at one write in one delivery than the limit.
func retryStorm(a *attribute.Account) []Finding {
	for _, loop := range a.Loops() {
		if len(loop) > a.H.Setting.MaxAttempts {
			return one(Finding{Kind: loop[0].Kind, Attempts: []*history.Request{loop[0], loop[len(loop)-1]}, Total: len(loop)})
		}
	}
	return nil
}
