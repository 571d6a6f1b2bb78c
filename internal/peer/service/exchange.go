package service

import (
	"context"
	"fmt"
	"maps"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// exchange is one request. It implements peer.Served, and its commit is the server's whole work.
type exchange struct {
	peer   *Peer
	server server
	call   history.Call
	httppeer.Responder

	// outcome stays empty until the request is forwarded. If the server then gives no whole reply, broken is set.
	outcome history.Outcome
	reply   reply
	broken  bool
}

func (x *exchange) Exchange() peer.Exchange {
	r := history.Request{Destination: x.server.Name, Call: x.call, Reused: wire.ConnOf(x.Request).Reused()}
	r.Header, r.Params = maps.Clone(r.Header), maps.Clone(r.Params)
	return peer.Exchange{Request: &r, Socket: wire.ConnOf(x.Request).Socket(), Takes: func(plan.Step) bool { return false }, Left: x.Left(), Cut: x.Cut}
}

func (x *exchange) Begin() bool { return true }

func (x *exchange) Commit(plan.Fault, func(history.Effect) int) {
	answered, err := x.server.forward(x.peer.ctx, x.Request, x.call.Body)
	if x.broken = err != nil; !x.broken {
		x.reply = answered
	}
	x.outcome = outcomeOf(x.call.Class, x.reply.status)
}

// outcomeOf goes by the status, which is all that a server tells. That is 0 if it gave none.
func outcomeOf(class history.Class, status int) history.Outcome {
	switch {
	case status == http.StatusServiceUnavailable:
		return history.Unavailable
	case status == http.StatusTooManyRequests:
		return history.Throttled
	case class == history.Lookup:
		return history.Read
	case status == http.StatusConflict:
		return history.Conflicted
	case status/100 == 4:
		return history.Invalid
	}
	return history.Forwarded
}

func (x *exchange) End(ctx context.Context, ending peer.Ending, record func(peer.Answer)) {
	ending.Dropped = ending.Dropped || x.broken
	response := x.conclude(ending)
	x.peer.Mark(x.Writer.Header())
	x.Send(ctx, ending, response, func(whole bool) {
		recorded := response
		recorded.Header = maps.Clone(response.Header)
		record(httppeer.Answer(x.outcome, recorded, whole))
	})
}

// conclude gives an outcome to a request that was not forwarded, and returns the response.
func (x *exchange) conclude(ending peer.Ending) history.Response {
	switch {
	case ending.Dropped && x.outcome == "":
		x.outcome = history.Dropped
	case ending.Fault == plan.Unavailable:
		x.outcome = history.Unavailable
		return failure(http.StatusServiceUnavailable)
	case ending.Fault == plan.Throttle:
		x.outcome = history.Throttled
		response := failure(http.StatusTooManyRequests)
		response.Header["Retry-After"] = "1"
		return response
	case ending.Fault == plan.Error:
		return failure(http.StatusInternalServerError)
	case ending.Fault == plan.BadGateway:
		return httppeer.BadGateway()
	}
	// Cookies cannot be joined into one line, so they go past the history.
	x.Writer.Header()["Set-Cookie"] = x.reply.header["Set-Cookie"]
	x.reply.header.Del("Set-Cookie")
	return history.Response{Status: x.reply.status, Header: joined(x.reply.header), Body: x.reply.body}
}

func failure(status int) history.Response {
	return history.Response{
		Status: status, Header: map[string]string{"Content-Type": "application/json"},
		Body: fmt.Sprintf(`{"error":%q}`, http.StatusText(status)),
	}
}
