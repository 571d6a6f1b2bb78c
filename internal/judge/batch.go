package check

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// partlyRefused reports whether the sender of a batch was told, inside a success, that one of its entries was not taken.
func partlyRefused(r *history.Request) bool { return r.RefusedEntry > 0 && !inDoubt(r) }

// refusedBatch returns the last attempt before a moment that was partly refused, or nil.
func (a *account) refusedBatch(before history.Moment) *history.Request {
	for _, r := range slices.Backward(a.attempts) {
		if partlyRefused(r) && r.Answered.Before(before) {
			return r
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
