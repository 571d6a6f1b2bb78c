package trial

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// While a store is down, the harness sends no webhook, runs no recover and asks no question.
// So only work that is under way by then can feel the fault. These tell from the clean run whether there is any.

// CommitsOnDelivery reports whether the delivery, or the work that it starts in the background, commits in a store.
func (k *Known) CommitsOnDelivery() bool {
	return k.Clean != nil && slices.ContainsFunc(k.Clean.Statements, func(s history.Statement) bool {
		return s.Result.Committed && k.Clean.Delivery(1).Began.Before(s.Arrived) && k.followsDelivery(s)
	})
}

// UsesStoreAfter reports whether the work that makes the nth write goes on to use a store.
func (k *Known) UsesStoreAfter(n int) bool {
	first := slices.IndexFunc(k.Clean.Requests, func(r history.Request) bool { return r.Write == n })
	return first >= 0 && slices.ContainsFunc(k.Clean.Statements, func(s history.Statement) bool {
		sameWork := k.followsDelivery(s) || (s.During == history.InWebhook && k.Writes[n-1].AfterWebhook) ||
			(s.During == history.InRecover && k.NeedsRecover)
		return sameWork && k.Clean.Requests[first].Arrived.Before(s.Arrived)
	})
}

func (k *Known) followsDelivery(s history.Statement) bool {
	switch s.During {
	case history.InWebhook, history.InRecover:
		return false
	case history.InQuestion: // work in the background may overlap one
		return k.Background && !slices.Contains(k.Store.Asked, s.ID)
	}
	return true
}
