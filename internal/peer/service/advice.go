package service

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
)

func init() { explain.Advise(explain.Advice{WhyRow: whyRow}) }

const mendKey = "Store an idempotency key with the operation before the first send, and send it with every attempt."

// whyRow explains a row too many by a write that reached a real service twice before the reading.
func whyRow(a *attribute.Account, reading history.Reading) explain.Explanation {
	first, second := forwardedTwice(a, reading)
	if first == nil {
		return explain.Explanation{}
	}
	twice := fmt.Sprintf("%s reached %s twice, as requests %d and %d", second.Route, second.Destination, first.N, second.N)
	switch {
	case first.Key != second.Key:
		return explain.Because("key-changed", twice+", and the idempotency key changed in between.", mendKey)
	case first.Key == "":
		return explain.Because("no-key", twice+", without an idempotency key.", mendKey+" The service must honour it.")
	}
	return explain.Because("key-ignored", twice+", with the same idempotency key. The service did not take the second for a repeat.",
		"Have the service store the key under a unique constraint, in the transaction that makes the effect, and replay its answer.")
}

// forwardedTwice returns two such attempts, or nil. It prefers a pair whose keys differ, and then a later write:
// an earlier one may be a lookup that is sent as a POST.
func forwardedTwice(a *attribute.Account, reading history.Reading) (first, second *history.Request) {
	latest := map[int]*history.Request{} // by write
	for _, r := range a.Attempts {
		if r.Outcome != history.Forwarded || r.Write == 0 || !r.Arrived.Before(reading.Ended) || a.SentForChange(r) != a.Revision {
			continue
		}
		if earlier := latest[r.Write]; earlier != nil && (first == nil || (first.Key == second.Key && (earlier.Key != r.Key || r.Write > second.Write))) {
			first, second = earlier, r
		}
		latest[r.Write] = r
	}
	return first, second
}
