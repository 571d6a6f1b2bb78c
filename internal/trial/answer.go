package trial

import (
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/wire"
)

func (x *exchange) drop(outcome history.Outcome) {
	var response history.Response
	if outcome != history.Dropped {
		response = x.Response()
	}
	x.answered(outcome, response, true)
	x.lose(wire.Loss{Reset: true}, history.Response{Status: http.StatusOK})
}

func (x *exchange) respond() {
	response := x.Response()
	if x.step.Fault == plan.BadGateway {
		response = history.Response{
			Status: http.StatusBadGateway, Header: map[string]string{"Content-Type": "text/html"},
			Body: "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>\n",
		}
	}
	loss, lost := map[plan.Fault]wire.Loss{
		plan.Reset: {Reset: true}, plan.Late: {Reset: true}, plan.LateWithKey: {Reset: true},
		plan.Close: {}, plan.Hang: {}, plan.CutBody: {Body: len(response.Body) / 2},
	}[x.step.Fault]
	// The history has the answer before the client does, so that what the client does next comes after it.
	x.answered(x.Outcome(), response, lost || x.r.Context().Err() != nil)
	if x.step.Fault == plan.Hang {
		select {
		case <-x.r.Context().Done():
		case <-time.After(time.Duration(x.t.config.Timeouts.Hang)):
		}
		x.t.locked(func() { x.t.faulted, x.t.stirred = time.Now(), time.Now() })
	}
	if lost {
		x.lose(loss, response)
	} else {
		x.write(response)
	}
}

func (x *exchange) answered(outcome history.Outcome, response history.Response, lost bool) {
	t := x.t
	t.locked(func() {
		r := x.request()
		response.Body = clip(t.redact(response.Body), bodyLimit(r.Class))
		r.Answered, r.Outcome, r.Response, r.Lost = t.moment(), outcome, response, lost || (x.trap != nil && x.trap.orphaned)
		r.Refused = !r.Lost && (outcome == history.Unavailable || outcome == history.Throttled)
		r.InDoubt = r.Lost || (response.Status >= 500 && !r.Refused)
		if r.Class == history.Write {
			t.answered, t.stirred = t.answered+1, time.Now()
		}
		if outcome == history.Conflicted {
			t.relent()
		}
	})
}

// lose has Toxiproxy cut the connection as the response passes.
func (x *exchange) lose(loss wire.Loss, response history.Response) {
	if !x.cut {
		x.cut = true
		wire.ConnOf(x.r).Lose(loss)
		x.write(response)
		_ = http.NewResponseController(x.w).Flush() // fails once the connection is cut
	}
}

func (x *exchange) write(response history.Response) {
	header := x.w.Header()
	for name, value := range response.Header {
		header.Set(name, value)
	}
	header.Set("Content-Length", strconv.Itoa(len(response.Body)))
	if view(x.t, func() bool { return x.t.newConnections }) {
		header.Set("Connection", "close")
	}
	x.w.WriteHeader(response.Status)
	_, _ = io.WriteString(x.w, response.Body) // the client may have gone
}
