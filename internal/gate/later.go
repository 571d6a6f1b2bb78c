package gate

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/history"
)

// laterWrites tells the writes that time sets off even without a fault from those of the operations. They are not counted.
type laterWrites struct {
	known []aim.Later
	// learning is set once the operations are over, so that every further write is such a one.
	learning bool
	// sent has the keys with which each was sent for each operation.
	sent map[[2]int][]string
}

// claims reports whether a request is one of them. If the clean run made it once for its operation, a second is a duplicate.
func (w *laterWrites) claims(h *history.History, r *history.Request) bool {
	i := slices.IndexFunc(w.known, func(l aim.Later) bool { return l.Is(h, r) })
	op := aim.OperationIn(h, r)
	if i < 0 || op == 0 || slices.ContainsFunc(w.known[i+1:], w.known[i].Same) {
		return i >= 0
	}
	if w.sent == nil {
		w.sent = map[[2]int][]string{}
	}
	earlier := w.sent[[2]int{i, op}]
	w.sent[[2]int{i, op}] = append(earlier, r.Key)
	return len(earlier) == 0 || (r.Key != "" && slices.Contains(earlier, r.Key))
}

// ExpectLater says which writes those are.
func (g *Gates) ExpectLater(writes []aim.Later) { g.change(func() { g.later.known = writes }) }

// LearnLater takes every request from now on for such a one. It returns a function that lists the writes so far.
func (g *Gates) LearnLater() (learned func() []aim.Later) {
	g.change(func() { g.later = laterWrites{learning: true} })
	return func() []aim.Later {
		g.mu.Lock()
		defer g.mu.Unlock()
		return slices.Clone(g.later.known)
	}
}

func (g *Gates) claimAsLater(r history.Request) bool {
	const most = 100
	g.mu.Lock()
	defer g.mu.Unlock()
	if r.Class != history.Write || (!g.later.learning && len(g.later.known) == 0) {
		return g.later.learning
	}
	now := g.record.Now()
	return history.Ask(g.record, func(h *history.History) bool {
		if g.later.learning && len(g.later.known) < most {
			g.later.known = append(g.later.known, aim.LaterOf(h, &r))
		}
		return g.later.learning || (now.Jumped+now.Skipped > 0 && g.later.claims(h, &r))
	})
}
