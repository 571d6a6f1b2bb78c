package http

import (
	"context"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

func (x *exchange) End(ctx context.Context, ending peer.Ending, record func(peer.Answer)) {
	response := x.conclude(ending)
	if x.peer.newConnections.Load() {
		x.Writer.Header().Set("Connection", "close")
	}
	x.Send(ctx, ending, response, func(whole bool) { record(x.answer(response, whole)) })
}

// conclude gives an outcome to a request that has none yet, and returns its response.
func (x *exchange) conclude(ending peer.Ending) history.Response {
	switch {
	case ending.Dropped && x.fake.Outcome() == "":
		x.fake.Abandon()
	case ending.Fault == plan.Unavailable:
		x.fake.Refuse(history.Unavailable)
	case ending.Fault == plan.Throttle:
		x.fake.Refuse(history.Throttled)
	case ending.Fault == plan.BadGateway:
		return BadGateway()
	}
	return x.fake.Response()
}

func (x *exchange) answer(response history.Response, whole bool) peer.Answer {
	outcome := x.fake.Outcome()
	refused := whole && (outcome == history.Unavailable || outcome == history.Throttled)
	failed := response.Status >= http.StatusInternalServerError && !refused
	return peer.Answer{
		Outcome: outcome, Response: response, Lost: !whole, InDoubt: !whole || failed, Refused: refused,
		ReplaysRefusal: x.fake.ReplaysRefusal(), RefusedEntry: x.fake.RefusedEntry(),
		DeclinedLater: x.fake.DeclinedLater(), AwaitsCustomer: x.fake.AwaitsCustomer(),
	}
}
