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
	x.peer.Mark(x.Writer.Header())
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
	answer := Answer(x.fake.Outcome(), response, whole)
	answer.InDoubt = answer.InDoubt || x.fake.InDoubt()
	answer.ReplaysRefusal, answer.RefusedEntry = x.fake.ReplaysRefusal(), x.fake.RefusedEntry()
	answer.DeclinedLater, answer.AwaitsCustomer = x.fake.DeclinedLater(), x.fake.AwaitsCustomer()
	return answer
}

// Answer says what a sender can know from a response, given whether all of it got through.
func Answer(outcome history.Outcome, response history.Response, whole bool) peer.Answer {
	refused := whole && (outcome == history.Unavailable || outcome == history.Throttled)
	failed := response.Status >= http.StatusInternalServerError && !refused
	return peer.Answer{Outcome: outcome, Response: response, Lost: !whole, InDoubt: !whole || failed, Refused: refused}
}
