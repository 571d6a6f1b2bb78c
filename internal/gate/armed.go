package gate

import (
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Armed is a fault, a toxic or a hold, and what has come of it.
type Armed struct {
	plan.Step
	ID       int
	Hits     int
	FirstHit time.Time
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

// selects reports whether it takes a request or, with part set, a part of that request.
func (a Armed) selects(r *history.Request, part bool) bool {
	switch {
	case a.Fault.RefusesRecipient() != part, a.Fault.NeedsMail() && r.Route != history.MailRoute, a.Fault.NeedsBatch() && r.Entries == 0:
		return false
	case a.Turn != 0 && a.Fault.RepeatsCalls():
		return r.Turn != nil && r.Turn.After == a.Turn
	case a.Turn != 0:
		return r.Turn != nil && r.Turn.N == a.Turn
	case r.Class == history.ModelTurn:
		return false
	case a.OnStatement(), a.Route != "" && a.Route != r.Route, a.Write != 0 && a.Write != r.Write:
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
	alike int
}

// mostHitsOnTurn ends a lasting fault on a turn. It is more than three runs of a task make, each with its SDK's retries.
const mostHitsOnTurn = 12

// take returns the first armed step that takes a request, or nil. It needs the lock.
//
// Steps fire in the order in which they were armed: each waits until those before it on writes have fired.
// So "a lost response, then a failed look-up" leaves alone the look-up that comes before the write.
func (g *Gates) take(r *history.Request, part bool) *armed {
	for _, a := range g.armed {
		switch {
		case a.Spent:
		case a.selects(r, part):
			g.hit(a, r.Worker)
			// One attempt more than the config allows has shown a retry storm.
			a.Spent = !a.Throughout || (r.Class == history.Write && a.Hits > g.maxAttempts) || (a.Turn != 0 && a.Hits >= mostHitsOnTurn)
			return a
		case a.Hits == 0 && !a.Lookups:
			return nil
		}
	}
	return nil
}

func (g *Gates) hit(a *armed, sender string) {
	g.flow.Faulted = time.Now()
	if a.Hits == 0 {
		a.FirstHit = g.flow.Faulted
	}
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
