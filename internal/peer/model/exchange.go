package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	httppeer "github.com/retrydrill/retrydrill/internal/peer/http"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

const (
	maxBody = 16 << 20
	// shouldRetry is obeyed by the SDKs of both providers.
	shouldRetry = "X-Should-Retry"
)

// exchange is one request to the model. It implements peer.Served.
type exchange struct {
	httppeer.Responder
	peer *Peer
	api  api
	call history.Call
	// refusal, if set, says why the request has no turn.
	refusal error

	question question
	task     *Task
	progress progress
	// response is set once the turn has been taken.
	response history.Response
}

func (p *Peer) receive(worker string, responder httppeer.Responder) *exchange {
	r := responder.Request
	x := &exchange{Responder: responder, peer: p, api: chat{}}
	body, err := io.ReadAll(http.MaxBytesReader(responder.Writer, r.Body, maxBody))
	x.call = history.Call{
		Class: history.Unrouted, Route: r.Method + " " + r.URL.Path, Method: r.Method, URL: r.URL.RequestURI(), Body: string(body),
		Header: map[string]string{},
	}
	for name, values := range r.Header {
		x.call.Header[name] = strings.Join(values, ", ")
	}
	served := apiOf(r)
	if served == nil {
		x.refusal = fmt.Errorf("the scripted model has no route for %s; it serves %s", x.call.Route, Routes)
		return x
	}
	x.api, x.call.Class = served, history.ModelTurn
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		x.refusal = fmt.Errorf("a request to the model is larger than %d MiB", maxBody>>20)
	} else {
		x.refusal = x.read(body, p.openAt(worker))
	}
	if x.refusal != nil && (err == nil || len(body) == maxBody) { // a sender that died half way is not at fault
		p.refuse(x.refusal)
	}
	return x
}

// read finds the turn that a request asks for.
func (x *exchange) read(body []byte, open []Subject) (err error) {
	if !gjson.ValidBytes(body) {
		return fmt.Errorf("the body of %s to the model is not JSON", x.call.Route)
	}
	x.question = x.api.read(gjson.ParseBytes(body))
	p, q := x.peer, &x.question
	p.mu.Lock()
	defer p.mu.Unlock()
	earlier, stored := p.stored[q.previous]
	switch {
	case q.previous != "" && !stored:
		return fmt.Errorf("the model gave no response %q, which the request goes on from", q.previous)
	case len(q.messages) == 0:
		return fmt.Errorf("the body of %s to the model has no messages", x.call.Route)
	}
	q.messages = slices.Concat(earlier.messages, q.messages)
	if q.keepsTools && q.tools == nil {
		q.tools = earlier.tools
	}
	var since []message
	if x.task, since, err = p.taskOf(q.messages, open); err != nil {
		return err
	}
	x.progress = p.progressOf(x.task, x.task.whenOf(q.messages), since)
	turn := history.Turn{
		N: len(x.task.Turns) + 1, After: x.progress.after(), Operation: x.task.Operation, KnowsParams: slices.ContainsFunc(q.messages, x.task.paramsIn),
		Unpaired: unpaired(q.messages),
	}
	if next := x.progress.answerFrom(x.progress.left(), q); next != nil {
		turn.N = next[0].turn + 1
	}
	x.call.Turn = &turn
	if p.options.Clean {
		return x.departure()
	}
	return nil
}

func (x *exchange) Exchange() peer.Exchange {
	r := history.Request{Destination: history.Model, Call: x.call, Reused: wire.ConnOf(x.Request).Reused()}
	return peer.Exchange{Request: &r, Takes: takes(x.call.Turn), Left: x.Left(), Cut: x.Cut}
}

func (x *exchange) Begin() bool { return x.refusal == nil }

// Commit takes the turn, which is never an effect.
func (x *exchange) Commit(fault plan.Fault, _ func(history.Effect) int) {
	if fault == plan.Error || fault == plan.BadGateway {
		return
	}
	p := x.peer
	p.mu.Lock()
	defer p.mu.Unlock()
	if fault == "" {
		p.count(x)
	}
	a := x.compose(fault)
	if x.question.stores {
		said := message{from: assistant, text: a.text, calls: a.calls}
		p.stored[a.id] = conversation{append(slices.Clone(x.question.messages), said), x.question.tools}
	}
	x.response = history.Response{Status: http.StatusOK, Header: map[string]string{"Content-Type": "application/json"}, Calls: a.calls}
	if !x.question.stream {
		x.response.Body = x.api.whole(a)
		return
	}
	x.response.Header = map[string]string{"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"}
	x.response.Body = x.api.stream(a)
}

func (x *exchange) End(ctx context.Context, ending peer.Ending, record func(peer.Answer)) {
	outcome, response := x.conclude(ending)
	x.Send(ctx, ending, response, func(whole bool) {
		record(peer.Answer{Outcome: outcome, Response: response, Lost: !whole, Refused: whole && outcome != history.Unchanged})
	})
}

// conclude returns the response to a request. An error tells the SDK not to retry, so that the agent's own code meets it.
// An outage asks for no pause, which would only slow the trial.
func (x *exchange) conclude(ending peer.Ending) (history.Outcome, history.Response) {
	switch {
	case x.response.Status != 0:
		return history.Unchanged, x.response
	case ending.Dropped:
		return history.Dropped, history.Response{}
	case x.call.Class == history.Unrouted:
		return history.Invalid, x.failure(http.StatusNotFound, x.refusal.Error(), shouldRetry, "false")
	case ending.Fault == plan.BadGateway:
		return history.Unavailable, httppeer.BadGateway()
	case ending.Fault == plan.Unavailable:
		return history.Unavailable, x.failure(http.StatusServiceUnavailable, "The model is overloaded.", "Retry-After-Ms", "1")
	case ending.Fault == plan.Throttle:
		return history.Throttled, x.failure(http.StatusTooManyRequests, "The rate limit is reached.", "Retry-After", "1")
	case ending.Fault == plan.Error:
		return history.Unavailable, x.failure(http.StatusInternalServerError, "The model has failed.", shouldRetry, "false")
	}
	return history.Invalid, x.failure(http.StatusBadRequest, x.refusal.Error(), shouldRetry, "false")
}

func (x *exchange) failure(status int, text, header, value string) history.Response {
	return history.Response{
		Status: status, Header: map[string]string{"Content-Type": "application/json", header: value}, Body: x.api.failure(status, text),
	}
}
