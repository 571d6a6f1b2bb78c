package gate

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// exchange speaks no protocol. Unless it is given an outcome, it commits one effect.
type exchange struct {
	call    history.Call
	outcome history.Outcome
	left    chan struct{}
	cut     bool
}

func (x *exchange) Begin() bool { return x.outcome == "" }

func (x *exchange) Exchange() peer.Exchange {
	return peer.Exchange{Request: &history.Request{Call: x.call}, Left: x.left, Cut: func() { x.cut = true }}
}

func (x *exchange) Commit(_ plan.Fault, record func(history.Effect) int) {
	record(history.Effect{Kind: "order"})
	x.outcome = history.Committed
}

func (x *exchange) End(_ context.Context, ending peer.Ending, record func(peer.Answer)) {
	record(peer.Answer{Outcome: x.outcome, Lost: ending.Dropped || x.cut})
}

func write() *exchange {
	return &exchange{call: history.Call{Class: history.Write, Route: "POST /orders"}, left: make(chan struct{})}
}

func other(class history.Class, route string) *exchange {
	return &exchange{call: history.Call{Class: class, Route: route}, outcome: history.Read}
}

const maxAttempts = 4

func armedWith(t *testing.T, steps ...plan.Step) *Gates {
	record := history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })
	g := New(t.Context(), record, redact.New("hunter2"), maxAttempts, Statements{})
	for _, step := range steps {
		g.Arm(step)
	}
	return g
}

func (g *Gates) faultsOn(exchanges ...*exchange) (faults []string) {
	for _, x := range exchanges {
		peer.Serve(g, "a", x)
	}
	for _, r := range g.record.Final().Requests {
		faults = append(faults, r.Fault)
	}
	return faults
}

// stop passes an exchange until it is held. The channel is closed when it has ended.
func (g *Gates) stop(x *exchange) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		peer.Serve(g, "a", x)
	}()
	for !g.Look().Any(Armed.Held) {
		<-g.record.Changed()
	}
	return ended
}

func (g *Gates) effects() int {
	return history.Ask(g.record, func(h *history.History) int { return len(h.Effects) })
}

func TestWhichRequestAFaultTakes(t *testing.T) {
	lookup := func() *exchange { return other(history.Lookup, "GET /orders") }
	token := func() *exchange { return other(history.Plain, "POST /token") }
	for story, c := range map[string]struct {
		steps     []plan.Step
		exchanges []*exchange
		want      []string
	}{
		"faults fire in order": {
			[]plan.Step{{Fault: plan.Reset}, {Fault: plan.Throttle, Lookups: true}},
			[]*exchange{lookup(), token(), write(), write(), lookup()}, []string{"", "", "reset", "", "throttle"},
		},
		"a route selects a call": {
			[]plan.Step{{Toxic: &plan.Toxic{Type: "latency"}, Route: "POST /token"}},
			[]*exchange{write(), token(), token()}, []string{"", "latency", ""},
		},
		"a lasting fault ends by count": {
			[]plan.Step{{Fault: plan.Reset, Throughout: true}},
			[]*exchange{write(), write(), write(), write(), write(), write()}, []string{"reset", "reset", "reset", "reset", "reset", ""},
		},
	} {
		if got := armedWith(t, c.steps...).faultsOn(c.exchanges...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", story, got, c.want)
		}
	}
}

func TestAHoldStopsARequestAtItsGate(t *testing.T) {
	for _, c := range []struct {
		gate        plan.Gate
		lift        func(*Gates, int)
		held, atEnd int
		lost        bool
	}{
		{plan.BeforeKey, (*Gates).Release, 0, 1, false},
		{plan.BeforeKey, (*Gates).Drop, 0, 0, true},
		{plan.AfterKey, (*Gates).Drop, 0, 0, true},
		{plan.AfterCommit, (*Gates).Release, 1, 1, false},
		{plan.AfterCommit, (*Gates).Drop, 1, 1, true},
	} {
		g := armedWith(t, plan.Step{Hold: c.gate})
		ended := g.stop(write())
		if view := g.Look(); g.effects() != c.held || view.Open != 0 || !view.Holds("a") {
			t.Errorf("%s: %d effects while held, in %+v", c.gate, g.effects(), view)
		}
		c.lift(g, 0)
		<-ended
		if r := g.record.Final().Request(1); g.effects() != c.atEnd || r.Lost != c.lost || g.Look().Open != 0 {
			t.Errorf("%s: %d effects in the end, by %+v", c.gate, g.effects(), r)
		}
	}
}

func TestASenderThatHangsUpDuringAHoldIsRecorded(t *testing.T) {
	g, x := armedWith(t, plan.Step{Hold: plan.BeforeKey}), write()
	ended := g.stop(x)
	close(x.left)
	for !history.Ask(g.record, func(h *history.History) bool { return h.Request(1).Left.Happened() }) {
		<-g.record.Changed()
	}
	g.Release(0)
	<-ended
	if h := g.record.Final(); !h.Request(1).Left.Before(h.FirstMark(history.Released)) || len(h.Effects) != 1 {
		t.Errorf("the request is %+v, with %d effects", h.Request(1), len(h.Effects))
	}
}

func TestALateRequestLetsGoOfItsKeyBeforeRetriesBecomeAStorm(t *testing.T) {
	g := armedWith(t, plan.Step{Fault: plan.LateWithKey})
	ended := g.stop(write())
	for range maxAttempts / 2 {
		if view := g.Look(); !view.Any(Armed.Held) || view.Holds("a") {
			t.Fatalf("want a request that is held without its sender, got %+v", view)
		}
		retry := write()
		retry.outcome = history.Conflicted
		peer.Serve(g, "a", retry)
	}
	<-ended
	if r := g.record.Final().Request(1); r.Outcome != history.Committed || !r.InDoubt {
		t.Errorf("the late request is %+v", r)
	}
}

func TestARequestIsRedactedBeforeItIsRecorded(t *testing.T) {
	g, x := armedWith(t), write()
	x.call.Params = map[string]string{"pin": "hunter2"}
	peer.Serve(g, "a", x)
	if got := g.record.Final().Request(1).Params["pin"]; got != redact.Placeholder {
		t.Errorf("the parameter is %q", got)
	}
}

func TestAFloodEndsTheTrial(t *testing.T) {
	g, taken := armedWith(t), 0
	for taken <= maxExchanges && peer.Serve(g, "a", other(history.Lookup, "GET /orders")) {
		taken++
	}
	if taken != maxExchanges || !g.record.Failed() {
		t.Errorf("%d requests were taken; failed is %v", taken, g.record.Failed())
	}
}
