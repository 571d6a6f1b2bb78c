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
	eventStream = "text/event-stream"
)

// exchange is one request to the model. It implements peer.Served.
type exchange struct {
	httppeer.Responder
	peer *Peer
	api  api
	call history.Call
	// refusal, if set, says why the request has no turn.
	refusal error

	// manage is set for a request to the Conversations API, which asks for no turn.
	manage *conversationRequest

	question question
	task     *Task
	progress progress
	// response is set once the request has been served.
	outcome  history.Outcome
	response history.Response
}

func (p *Peer) receive(worker string, responder httppeer.Responder) *exchange {
	r := responder.Request
	x := &exchange{Responder: responder, peer: p, api: chat{}}
	body, err := readBody(responder)
	x.call = history.Call{
		Class: history.Unrouted, Route: r.Method + " " + r.URL.Path, Method: r.Method, URL: r.URL.RequestURI(), Body: body,
		Header: map[string]string{},
	}
	for name, values := range r.Header {
		x.call.Header[name] = strings.Join(values, ", ")
	}
	if x.manage = conversationRequestOf(r, body); x.manage != nil {
		x.call.Class, x.call.Route = history.Plain, r.Method+" /v1"+x.manage.path
		if len(body) > 0 && !gjson.Valid(body) {
			x.refusal = fmt.Errorf("the body of %s to the model is not JSON", x.call.Route)
		}
		return x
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
		x.refusal = x.read(r.Header, body, p.openAt(worker))
	}
	if x.refusal != nil && (err == nil || len(body) == maxBody) { // a sender that died half way is not at fault
		p.refuse(x.refusal)
	}
	return x
}

// readBody reads a request's body as one string, which the question and the call then share.
func readBody(responder httppeer.Responder) (string, error) {
	length, from := responder.Request.ContentLength, http.MaxBytesReader(responder.Writer, responder.Request.Body, maxBody)
	if length < 0 { // a Builder that has to grow copies its text many times
		body, err := io.ReadAll(from)
		return string(body), err
	}
	var body strings.Builder
	body.Grow(int(min(length, maxBody)))
	_, err := io.Copy(&body, from)
	return body.String(), err
}

// read finds the turn that a request asks for.
func (x *exchange) read(header http.Header, body string, open []Subject) (err error) {
	if !gjson.Valid(body) {
		return fmt.Errorf("the body of %s to the model is not JSON", x.call.Route)
	}
	x.question = x.api.read(header, gjson.Parse(body))
	p, q := x.peer, &x.question
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.store.recall(q); err != nil {
		return err
	}
	if len(q.messages) == 0 {
		return fmt.Errorf("the body of %s to the model has no messages", x.call.Route)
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
	return peer.Exchange{Request: &r, Socket: wire.ConnOf(x.Request).Socket(), Takes: takes(x.call.Turn, x.question.stream), Left: x.Left(), Cut: x.Cut}
}

func (x *exchange) Begin() bool { return x.refusal == nil }

// Commit serves the request, which never has an effect.
func (x *exchange) Commit(fault plan.Fault, _ func(history.Effect) int) {
	if fault == plan.Error || fault == plan.BadGateway {
		return
	}
	p := x.peer
	p.mu.Lock()
	defer p.mu.Unlock()
	if x.manage != nil {
		x.outcome, x.response = history.Unchanged, x.manage.serve(p.store)
		if x.response.Status != http.StatusOK {
			x.outcome = history.Invalid
		}
		return
	}
	if fault == "" {
		p.count(x)
	}
	a := x.compose(fault)
	if fault == StreamError {
		x.outcome, x.response = history.Unavailable, streamed(x.api.interrupted(a))
		return
	}
	p.store.keep(&x.question, a)
	if x.question.stream {
		x.response = streamed(x.api.stream(a))
	} else {
		x.response = jsonResponse(http.StatusOK, x.api.whole(a))
	}
	x.outcome, x.response.Calls = history.Unchanged, a.calls
}

func jsonResponse(status int, body string) history.Response {
	return history.Response{Status: status, Header: map[string]string{"Content-Type": "application/json"}, Body: body}
}

func streamed(events []string) history.Response {
	return history.Response{
		Status: http.StatusOK, Header: map[string]string{"Content-Type": eventStream, "Transfer-Encoding": "chunked"}, Body: strings.Join(events, ""),
	}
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
		return x.outcome, x.response
	case ending.Dropped:
		return history.Dropped, history.Response{}
	case x.call.Class == history.Unrouted:
		return history.Invalid, x.failure(http.StatusNotFound, x.refusal.Error(), shouldRetry, "false")
	case ending.Fault == plan.BadGateway:
		return history.Unavailable, httppeer.BadGateway()
	case ending.Fault == plan.Unavailable:
		return history.Unavailable, x.failure(x.api.overloadStatus(), overloaded, "Retry-After-Ms", "1")
	case ending.Fault == plan.Throttle:
		return history.Throttled, x.failure(http.StatusTooManyRequests, "The rate limit is reached.", "Retry-After", "1")
	case ending.Fault == plan.Error:
		return history.Unavailable, x.failure(http.StatusInternalServerError, "The model has failed.", shouldRetry, "false")
	}
	return history.Invalid, x.failure(http.StatusBadRequest, x.refusal.Error(), shouldRetry, "false")
}

func (x *exchange) failure(status int, text, header, value string) history.Response {
	response := jsonResponse(status, x.api.failure(status, text))
	response.Header[header] = value
	return response
}
