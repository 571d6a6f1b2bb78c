package http

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

func (x *exchange) End(ctx context.Context, ending peer.Ending, record func(peer.Answer)) {
	response := x.conclude(ending)
	decided := func(whole bool) { record(answerOf(x.fake.Outcome(), response, whole)) }
	switch {
	case ending.Dropped || x.cut || ending.Fault == plan.Reset:
		decided(false)
		x.Cut()
	case ending.Fault == plan.Close:
		decided(false)
		x.lose(wire.Loss{}, response)
	case ending.Fault == plan.CutBody:
		decided(false)
		x.lose(wire.Loss{Body: len(response.Body) / 2}, response)
	case ending.Fault == plan.Hang:
		decided(false)
		x.hang(ctx)
		x.lose(wire.Loss{}, response)
	case ending.Toxic != nil:
		x.sendThrough(ctx, ending.Toxic, response, decided)
	default:
		decided(x.r.Context().Err() == nil)
		x.write(response)
	}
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
		return history.Response{
			Status: http.StatusBadGateway, Header: map[string]string{"Content-Type": "text/html"},
			Body: "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>\n",
		}
	}
	return x.fake.Response()
}

func answerOf(outcome history.Outcome, response history.Response, whole bool) peer.Answer {
	refused := whole && (outcome == history.Unavailable || outcome == history.Throttled)
	failed := response.Status >= http.StatusInternalServerError && !refused
	return peer.Answer{Outcome: outcome, Response: response, Lost: !whole, InDoubt: !whole || failed, Refused: refused}
}

func (x *exchange) Cut() { x.lose(wire.Loss{Reset: true}, history.Response{Status: http.StatusOK}) }

// lose has Toxiproxy cut the connection as the response passes.
func (x *exchange) lose(loss wire.Loss, response history.Response) {
	if !x.cut {
		x.cut = true
		wire.ConnOf(x.r).Lose(loss)
		x.write(response)
		_ = http.NewResponseController(x.w).Flush() // fails once the connection is cut
	}
}

func (x *exchange) hang(ctx context.Context) {
	select {
	case <-x.Left():
	case <-ctx.Done():
	case <-time.After(x.peer.options.Hang):
	}
}

func (x *exchange) write(response history.Response) {
	header := x.w.Header()
	for name, value := range response.Header {
		header.Set(name, value)
	}
	header.Set("Content-Length", strconv.Itoa(len(response.Body)))
	if x.peer.newConnections.Load() {
		header.Set("Connection", "close")
	}
	x.w.WriteHeader(response.Status)
	_, _ = io.WriteString(x.w, response.Body) // the client may have gone
}

// longestToxic bounds a response that trickles.
const longestToxic = 3 * time.Minute

func (x *exchange) sendThrough(ctx context.Context, planned *plan.Toxic, response history.Response, decided func(whole bool)) {
	toxic, err := wire.NewToxic(planned.Type, planned.Attributes)
	if err != nil {
		panic(err) // a plan admits only stock toxics
	}
	limit := longestToxic
	if toxic.Silences() {
		limit = x.peer.options.Hang
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(x.r.Context(), cancel)()
	wire.ConnOf(x.r).Send(ctx, toxic, x.lastOnConnection(response), decided)
}

// lastOnConnection returns a response's bytes. They tell the client not to use the connection again.
func (x *exchange) lastOnConnection(response history.Response) []byte {
	last := http.Response{
		StatusCode: response.Status, ProtoMajor: 1, ProtoMinor: 1, Request: x.r, Header: http.Header{}, Close: true,
		ContentLength: int64(len(response.Body)), Body: io.NopCloser(strings.NewReader(response.Body)),
	}
	for name, value := range response.Header {
		last.Header.Set(name, value)
	}
	var text bytes.Buffer
	_ = last.Write(&text) // neither end can fail
	return text.Bytes()
}
