package check

import (
	"cmp"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// keyChanged finds a new key for a write whose outcome was unknown. Once the old key has expired, a new one is no worse.
func keyChanged(a *account) []result.Finding {
	if a.mayRepeat() {
		return nil
	}
	unknown := map[string]bool{} // by key
	for earlier, retry := range a.retries {
		// A request that is turned away before its key is read says nothing about the attempts before it.
		unknown[earlier.Key] = inDoubt(earlier) || earlier.Outcome == history.Conflicted || (earlier.Refused && unknown[earlier.Key])
		open := unknown[earlier.Key] || retry.Arrived.Before(earlier.Answered)
		if open && earlier.Key != "" && earlier.Key != retry.Key && !regrouped(earlier, retry) && !a.expired(earlier, retry) && !a.mayRepeatFreely(retry) {
			why := cmp.Or(a.explainAgentKey(earlier, retry), explanation{"key-changed", a.explainKeyChange(earlier, retry), mendKey})
			next := "the next"
			if !unknown[earlier.Key] {
				next = "the next, which came before that answer,"
			}
			return one(result.Finding{
				Message:  "the key changed while an outcome was unknown",
				Observed: fmt.Sprintf("%s. It had the key %q; %s had %q.", a.tell(earlier), earlier.Key, next, retry.Key),
				Requests: numbers(earlier, retry), Cause: why.cause, Inferred: why.inferred, Mend: why.mend,
			})
		}
	}
	return nil
}
