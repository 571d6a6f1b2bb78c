// Package gate holds a trial's armed faults and holds, and takes each exchange through them. It knows no protocol.
package gate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/source"
)

// Gates implements peer.Gates for one trial. It is safe for concurrent use.
// It may call the recorder while it holds its own lock, and never the other way round.
type Gates struct {
	ctx         context.Context
	record      *history.Recorder
	secrets     *redact.Secrets
	maxAttempts int
	statements  Statements
	sources     atomic.Pointer[source.Notes]

	mu    sync.Mutex
	armed []*armed
	flow  Flow
	// weight is the size of all requests and statements so far.
	weight      int
	activities  []*activity
	preparation preparation
	later       laterWrites
	hangs       []Hang
	// repeats counts the statements in the history, by their worker and ID.
	repeats map[string]int
}

// New returns Gates with nothing armed. When the context ends, held requests are dropped and no other is taken.
func New(ctx context.Context, record *history.Recorder, secrets *redact.Secrets, maxAttempts int, statements Statements) *Gates {
	return &Gates{ctx: ctx, record: record, secrets: secrets, maxAttempts: maxAttempts, statements: statements, repeats: map[string]int{}}
}

// Flow counts exchanges.
type Flow struct {
	// Open counts those that are being served and are not held, and Delayed those of them whose answer is delayed.
	Open, Delayed int
	// Statements counts those that the database is at work on, without polling, and Polls the rest.
	Statements, Polls int
	// Sent counts the writes and model turns that have arrived, and Answered the attempts that have been answered.
	Sent, Answered int
	// Faulted is when a fault last hit or ended a delay.
	Faulted time.Time
}

// View is the state of the Gates at one instant.
type View struct {
	Flow
	Armed []Armed
	Hangs []Hang
}

// Look returns the present View.
func (g *Gates) Look() View {
	g.mu.Lock()
	defer g.mu.Unlock()
	v := View{Flow: g.flow, Hangs: slices.Clone(g.hangs)}
	for _, a := range g.armed {
		v.Armed = append(v.Armed, a.Armed)
	}
	return v
}

// Any reports whether some armed step matches.
func (v View) Any(match func(Armed) bool) bool { return slices.ContainsFunc(v.Armed, match) }

// All returns the armed steps that match.
func (v View) All(match func(Armed) bool) []Armed {
	return slices.DeleteFunc(slices.Clone(v.Armed), func(a Armed) bool { return !match(a) })
}

// Holds reports whether a worker is waiting for a request that is held.
func (v View) Holds(worker string) bool {
	return v.Any(func(a Armed) bool { return a.Blocking() && a.Sender == worker })
}

// change alters the state, and wakes the trial's driver.
func (g *Gates) change(alter func()) {
	defer g.record.Notify()
	g.mu.Lock()
	defer g.mu.Unlock()
	alter()
}

// Arm sets a fault, a toxic or a hold, and returns its ID.
func (g *Gates) Arm(s plan.Step) (id int) {
	s.Route = g.secrets.Value(s.Route) // as a request's is
	g.change(func() {
		id = len(g.armed)
		g.armed = append(g.armed, &armed{Armed: Armed{Step: s, ID: id}, proceed: make(chan bool, 1)})
	})
	return id
}

// Disarm keeps a step from taking further requests. One that it holds stays held.
func (g *Gates) Disarm(id int) { g.change(func() { g.armed[id].Spent = true }) }

// Release lets a held request go on. A hold that nothing has reached is taken away.
func (g *Gates) Release(id int) { g.change(func() { g.lift(g.armed[id], true) }) }

// Drop is Release, but ends the request's connection in place of whatever was still to come.
func (g *Gates) Drop(id int) { g.change(func() { g.lift(g.armed[id], false) }) }

// Orphan notes that a worker is gone, so that it no longer waits for the requests of its that are held.
func (g *Gates) Orphan(worker string) {
	g.change(func() {
		for _, a := range g.armed {
			if a.Sender == worker && a.stops() {
				a.Orphaned = true
			}
		}
	})
}

func (g *Gates) lift(a *armed, proceed bool) {
	if a.Lifted {
		return
	}
	if a.Held() {
		text := "dropped"
		if proceed {
			text = "released"
		}
		g.record.Add(history.Mark{Kind: history.Released, Worker: a.Sender, Request: a.held.Request, Statement: a.held.Statement, Text: text})
		g.flow.Open++ // here, so that the trial cannot seem at rest before the request has woken
	}
	a.Spent, a.Lifted = true, true
	a.proceed <- proceed
	g.record.Progress()
}

// Blocked implements peer.Gates.
func (g *Gates) Blocked(worker, host string) { g.markOnce(history.Blocked, worker, host) }

// Reached tells of a real server that a worker has connected to.
func (g *Gates) Reached(worker, address string) { g.markOnce(history.Reached, worker, address) }

// Unfollowed implements peer.Gates.
func (g *Gates) Unfollowed(worker, feature string) {
	g.markOnce(history.Unfollowed, worker, "The database's relay passed on, and could not look into, "+feature+".")
}

func (g *Gates) markOnce(kind history.MarkKind, worker, text string) {
	g.record.Write(func(h *history.History, now history.Moment) {
		known := slices.ContainsFunc(h.Marks, func(m history.Mark) bool { return m.Kind == kind && m.Text == text })
		if !known && len(h.Marks) < maxExchanges {
			h.Marks = append(h.Marks, history.Mark{Kind: kind, At: now, Worker: worker, Text: text})
		}
	})
}
