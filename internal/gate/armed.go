package gate

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Armed is a fault, a toxic or a hold, and what has come of it.
type Armed struct {
	plan.Step
	ID       int
	Hits     int
	FirstHit time.Time
	// Pauses counts the hits that came after a pause.
	Pauses int
	// Spent is set when it takes no further request.
	Spent bool

	// Sender is that of its latest hit.
	Sender string
	// Reached is the seq at which that request was stopped, by a hold or as a late request; 0 before that.
	Reached int
	Lifted  bool
	// Orphaned is set when the harness has seen to it that the sender cannot get the response.
	Orphaned bool
	// Left is set once the sender has hung up.
	Left bool
}

// Held reports whether a request is waiting.
func (a Armed) Held() bool { return a.Reached != 0 && !a.Lifted }

// Blocking reports whether a worker is waiting with it.
func (a Armed) Blocking() bool { return a.Held() && !a.Orphaned }

// Lasting reports whether it has hit, and goes on hitting.
func (a Armed) Lasting() bool { return a.Hits > 0 && !a.Spent }

// Name is the word for it in a plan.
func (a Armed) Name() string {
	if a.Toxic != nil {
		return a.Toxic.Type
	}
	return string(a.Fault) + string(a.Hold)
}

// stops reports whether its request waits at a gate.
func (a Armed) stops() bool { return a.Hold != "" || a.Fault.IsLate() }

// selects reports whether it takes a request. For a part, r is the whole.
func (a Armed) selects(r *history.Request, x peer.Exchange) bool {
	_, declared := plan.Declaration(a.Fault)
	switch {
	case a.OnStatement(), declared && (x.Takes == nil || !x.Takes(a.Step)), !declared && x.PartOf != nil:
		return false
	case a.Turn != 0:
		return r.Turn != nil && (declared || r.Turn.N == a.Turn)
	case r.Class == history.ModelTurn, a.Route != "" && a.Route != r.Route, a.Write != 0 && a.Write != r.Write:
		return false
	case a.Lookups:
		return r.Class == history.Lookup || (r.Class == history.Plain && a.Route != "")
	}
	return r.Class == history.Write || (a.Route != "" && !a.NeedsCommit())
}

type armed struct {
	Armed
	// proceed lets the held request go on, or drops it.
	proceed chan bool
	// conflicts counts the attempts that have found a key in flight since the request was held.
	conflicts int
	// held is the mark of its exchange's arrival at the hold.
	held history.Mark
	// alike counts the statements that have had the ID of its own.
	alike   int
	lastHit time.Time
}

func (g *Gates) hit(a *armed, sender string) {
	g.flow.Faulted = time.Now()
	const pause = 160 * time.Millisecond // 30 of these fill the shortest lasting fault
	if a.Hits == 0 {
		a.FirstHit = g.flow.Faulted
	} else if g.flow.Faulted.Sub(a.lastHit) > pause {
		a.Pauses++
	}
	a.lastHit = g.flow.Faulted
	a.Hits++
	a.Sender = sender
}

// conflicted releases a late request whose key has been blocking retries for long enough. A client that keeps asking
// about a request in flight is right to do so, and must not be led into a storm. It needs the lock.
func (g *Gates) conflicted() {
	const enough = 10
	for _, a := range g.armed {
		if !a.Held() || !a.Orphaned {
			continue
		}
		a.conflicts++
		if a.conflicts >= min(enough, (g.maxAttempts+1)/2) {
			g.lift(a, true)
		}
	}
}
