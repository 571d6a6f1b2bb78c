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
		return g.later.learning || (now.Jumped+now.Skipped > 0 && slices.ContainsFunc(g.later.known, func(l aim.Later) bool { return l.Is(h, &r) }))
	})
}
