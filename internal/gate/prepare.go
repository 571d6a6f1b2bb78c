package gate

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// preparation tells the requests that target.prepare sets off from those of the operations.
type preparation struct {
	// worker is the one that runs prepare now, if any does.
	worker string
	// routes are those that prepare called before the first delivery, when no request could be an operation's.
	routes []route
}

type route struct{ destination, name string }

// Prepare notes that a worker runs target.prepare, until done is called. What that sends takes no fault, and is not counted.
func (g *Gates) Prepare(worker string) (done func()) {
	idle := g.Busy(worker, history.InSetup)
	g.change(func() { g.preparation.worker = worker })
	return func() {
		g.change(func() { g.preparation.worker = "" })
		idle()
	}
}

// claimForPrepare reports whether a request is prepare's. After a delivery, the worker may also be at an operation
// in the background, so only the routes that prepare is known to call are.
func (g *Gates) claimForPrepare(r *history.Request) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	p, called := &g.preparation, route{r.Destination, r.Route}
	switch {
	case p.worker == "" || r.Class == history.Unrouted:
		return false
	case history.Ask(g.record, func(h *history.History) bool { return len(h.Deliveries) > 0 }):
		return r.Worker == p.worker && slices.Contains(p.routes, called)
	case !slices.Contains(p.routes, called):
		p.routes = append(p.routes, called)
	}
	return true
}

// uncounted is the passage of an exchange that is no part of the trial. It is never held, and its effects have the number 0.
type uncounted struct{ passage }

func (*uncounted) At(plan.Gate) bool         { return true }
func (*uncounted) Effect(history.Effect) int { return 0 }
func (*uncounted) Withholds() bool           { return false }
func (*uncounted) Answer(peer.Answer)        {}
func (*uncounted) End(bool)                  {}
