package check

import "github.com/retrydrill/retrydrill/internal/history"

// Attempts returns the attempts that the rules take to be an operation's.
func Attempts(h *history.History, operation int) []*history.Request {
	for _, a := range attribute(h) {
		if a.N == operation {
			return a.attempts
		}
	}
	return nil
}
