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

// Responder sends or loses the response to one request that came through a wire.Front.
type Responder struct {
	Writer  http.ResponseWriter
	Request *http.Request
	// Delay is the longest that a toxic withholds the response.
	Delay time.Duration

	// cut is set once the harness has ended the sender's connection.
	cut bool
}

// Left is closed once the sender's connection is gone.
func (r *Responder) Left() <-chan struct{} { return r.Request.Context().Done() }

// Cut ends the sender's connection.
func (r *Responder) Cut() { r.lose(wire.Loss{Reset: true}, history.Response{Status: http.StatusOK}) }

// Send treats a response as the ending says. Before the sender can know, it tells decided whether all of it gets through.
func (r *Responder) Send(ctx context.Context, ending peer.Ending, response history.Response, decided func(whole bool)) {
	switch {
	case ending.Dropped || r.cut || ending.Fault == plan.Reset:
		decided(false)
		r.Cut()
	case ending.Fault == plan.Close:
		decided(false)
		r.lose(wire.Loss{}, response)
	case ending.Fault == plan.CutBody:
		decided(false)
		r.lose(wire.Loss{Body: len(response.Body) / 2}, response)
	case ending.Fault == plan.Hang:
		decided(false)
		r.hang(ctx)
		r.lose(wire.Loss{}, response)
	case ending.Toxic != nil:
		r.sendThrough(ctx, ending.Toxic, response, decided)
	default:
		decided(r.Request.Context().Err() == nil)
		r.write(response)
	}
}

// BadGateway returns the page of a gateway whose server did not answer.
func BadGateway() history.Response {
	return history.Response{
		Status: http.StatusBadGateway, Header: map[string]string{"Content-Type": "text/html"},
		Body: "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>\n",
	}
}

// lose has Toxiproxy cut the connection as the response passes.
func (r *Responder) lose(loss wire.Loss, response history.Response) {
	if !r.cut {
		r.cut = true
		wire.ConnOf(r.Request).Lose(loss)
		r.write(response)
		_ = http.NewResponseController(r.Writer).Flush() // fails once the connection is cut
	}
}

func (r *Responder) hang(ctx context.Context) {
	select {
	case <-r.Left():
	case <-ctx.Done():
	}
}

func (r *Responder) write(response history.Response) {
	header := r.Writer.Header()
	for name, value := range response.Header {
		header.Set(name, value)
	}
	if header.Get("Transfer-Encoding") == "" && header.Get("Content-Length") == "" {
		header.Set("Content-Length", strconv.Itoa(len(response.Body)))
	}
	r.Writer.WriteHeader(response.Status)
	_, _ = io.WriteString(r.Writer, response.Body) // the client may have gone
}

func (r *Responder) sendThrough(ctx context.Context, planned *plan.Toxic, response history.Response, decided func(whole bool)) {
	toxic, err := wire.NewToxic(planned.Type, planned.Attributes)
	if err != nil {
		panic(err) // a plan admits only stock toxics
	}
	ctx, cancel := context.WithTimeout(ctx, toxic.Longest(r.Delay))
	defer cancel()
	defer context.AfterFunc(r.Request.Context(), cancel)()
	wire.ConnOf(r.Request).Send(ctx, toxic, r.lastOnConnection(response), decided)
}

// lastOnConnection returns a response's bytes. They tell the client not to use the connection again.
func (r *Responder) lastOnConnection(response history.Response) []byte {
	last := http.Response{
		StatusCode: response.Status, ProtoMajor: 1, ProtoMinor: 1, Request: r.Request, Header: r.Writer.Header().Clone(), Close: true,
		ContentLength: int64(len(response.Body)), Body: io.NopCloser(strings.NewReader(response.Body)),
	}
	for name, value := range response.Header {
		last.Header.Set(name, value)
	}
	var text bytes.Buffer
	_ = last.Write(&text) // neither end can fail
	return text.Bytes()
}
