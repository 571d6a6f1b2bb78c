package fake

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// NoEffect is the Effect of an event that tells of a failure.
const NoEffect = -1

// DeclinesLater reports whether a write to the route can be accepted and then fail, with an event that says so.
func (c *Contract) DeclinesLater(name string) bool {
	replaced := slices.ContainsFunc(c.routes, func(r route) bool { return r.Name == name && r.own != nil })
	return c.SendsWebhooks() && !replaced && slices.ContainsFunc(c.routes, func(r route) bool { return r.Name == name && r.DeclineLater != nil })
}

// DeclineLater answers with a success, makes no effect, and has the events of a failure. Where the route cannot, it is Decline.
func (x *Exchange) DeclineLater() {
	d := x.destination
	if !d.contract.DeclinesLater(x.route.Name) {
		x.Decline()
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	failed := x.route.DeclineLater(&d.store, x.request)
	x.releaseKey(nil)
	outcome := history.Unchanged
	if len(failed.Events) > 0 {
		outcome, x.events, x.declinedLater = history.Declined, d.eventsOf(failed, NoEffect), true
	}
	x.answer(outcome, failed.Answer(x.request), x.request.ID)
}

// DeclinedLater reports whether the answer is a success, though the write has failed.
func (x *Exchange) DeclinedLater() bool { return x.declinedLater }
