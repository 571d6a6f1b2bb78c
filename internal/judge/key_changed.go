package judge

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/history"
)

// keyChanged finds a new key for a write whose outcome was unknown. Once the old key has expired, a new one is no worse.
func keyChanged(a *attribute.Account) []Finding {
	if a.MayRepeat() {
		return nil
	}
	unknown := map[string]bool{} // by key
	for earlier, retry := range a.Retries {
		// A request that is turned away before its key is read says nothing about the attempts before it.
		unknown[earlier.Key] = earlier.Doubtful() || earlier.Outcome == history.Conflicted || (earlier.Refused && unknown[earlier.Key])
		open := unknown[earlier.Key] || retry.Arrived.Before(earlier.Answered)
		if open && earlier.Key != "" && earlier.Key != retry.Key && !regrouped(earlier, retry) && !a.Expired(earlier, retry) && !a.MayRepeatFreely(retry) {
			return one(Finding{Kind: retry.Kind, Attempts: []*history.Request{earlier, retry}})
		}
	}
	return nil
}

// regrouped reports whether two batches hold other entries, some of them under the same keys.
// Where each entry has its own key, a retry need not repeat the batch.
func regrouped(earlier, retry *history.Request) bool {
	if !earlier.KeyPerEntry || !retry.KeyPerEntry || earlier.Key == retry.Key {
		return false
	}
	keys := strings.Fields(earlier.Key)
	return slices.ContainsFunc(strings.Fields(retry.Key), func(key string) bool { return slices.Contains(keys, key) })
}
