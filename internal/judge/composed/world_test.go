package composed

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// world is the harness and the destination of one trial. The destination keeps keys for ever, and replays whatever the parameters.
type world struct {
	h      *history.History
	random *rand.Rand
	// clock is shared by the trials of a run.
	clock    *time.Time
	last     history.Moment
	idPrefix string
	// keys has the id of the first effect that each key made.
	keys map[string]string

	// fault hits the next hits attempts at a write.
	fault       plan.Fault
	write, hits int
	// held is the number of the write whose answer waits for all that can go out beside it.
	held int
}

func (w *world) now() time.Time {
	return w.clock.Add(time.Duration(w.last.Jumped) * time.Second)
}

func (w *world) tick() history.Moment {
	*w.clock = w.clock.Add(time.Duration(w.random.IntN(40_000)) * time.Microsecond)
	w.last.Seq, w.last.Ms = w.last.Seq+1, w.last.Ms+100
	return w.last
}

func (w *world) mark(kind history.MarkKind) {
	w.h.Marks = append(w.h.Marks, history.Mark{Kind: kind, At: w.tick()})
}

// call is a request before it is sent. It has several elements only in a batch.
type call struct {
	kind, key       string
	elements        []map[string]string
	batch, parallel bool
}

func (w *world) send(c call) history.Request {
	r := history.Request{N: len(w.h.Requests) + 1, Worker: "a", Destination: "bank", Delivery: len(w.h.Deliveries), Arrived: w.tick()}
	r.Call = history.Call{Class: history.Write, Route: routeOf(c.kind), Kind: c.kind, Key: c.key, Params: c.elements[0]}
	if c.batch {
		r.Params = map[string]string{}
		for i, element := range c.elements {
			for name, value := range element {
				r.Params[fmt.Sprintf("items.%d.%s", i, name)] = value
			}
		}
	}
	r.Write = aim.Number(w.h, &r)
	if r.Write == w.write && w.hits > 0 {
		r.Fault = string(w.fault)
		w.hits--
	}
	switch fault := plan.Fault(r.Fault); {
	case fault == plan.LoseRequest:
		r.Outcome = history.Dropped
	case fault == plan.Unavailable:
		r.Outcome, r.Refused = history.Unavailable, true
	case fault == plan.Decline:
		r.Outcome = history.Declined
	case w.keys[c.key] != "":
		r.Outcome = history.Replayed
	default:
		r.Outcome, w.keys[c.key] = history.Committed, w.nextID()
		for _, element := range c.elements {
			e := history.Effect{N: len(w.h.Effects) + 1, Kind: c.kind, ID: w.nextID(), Request: r.N, At: w.tick()}
			if c.batch {
				e.Params = element
			}
			w.h.Effects = append(w.h.Effects, e)
		}
	}
	r.Lost = r.Fault == string(plan.LoseRequest) || r.Fault == string(plan.Reset)
	r.InDoubt = r.Lost
	if !c.parallel || w.held == 0 || r.Write != w.held {
		r.Answered = w.tick()
	}
	w.h.Requests = append(w.h.Requests, r)
	return r
}

func routeOf(kind string) string { return "POST /" + kind }

// nextID returns the id of the next effect. No two trials have the same ids.
func (w *world) nextID() string { return fmt.Sprintf("obj_%s%d", w.idPrefix, len(w.h.Effects)+1) }

// answerHeld ends the requests that are still open.
func (w *world) answerHeld() {
	for i := range w.h.Requests {
		if r := &w.h.Requests[i]; !r.Answered.Happened() {
			r.Answered = w.tick()
		}
	}
}

// hand delivers an operation, and records what the target replies.
func (w *world) hand(n int, changed bool, reply func(history.Operation) history.State) {
	d := history.Delivery{N: len(w.h.Deliveries) + 1, Operation: n, Worker: "a", Changed: changed, Began: w.tick()}
	w.h.Deliveries = append(w.h.Deliveries, d)
	op := *w.h.Operation(n)
	if changed {
		op.Params = op.Changed
	}
	state := reply(op)
	w.answerHeld()
	c := history.Claim{Operation: n, Delivery: d.N, Worker: "a", At: w.tick(), State: state, How: "exit 0"}
	w.h.Claims, w.h.Delivery(d.N).Ended = append(w.h.Claims, c), c.At
}
