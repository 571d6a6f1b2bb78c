package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// maxRepeats is how often a worker's statement is recorded though it changes nothing.
const maxRepeats = 20

// admission is one statement's way through the gates.
type admission struct {
	gates     *Gates
	statement history.Statement
	left      <-chan struct{}
	// armed is nil, and step the zero Step, for a statement that nothing took.
	armed *armed
	step  plan.Step
	// polling is set for a statement that idle workers make, and ignored for one that is no part of the trial.
	polling, ignored bool
	// undecided is set for a poll that a step may take if it finds work.
	undecided, dropped bool
}

// Admit implements peer.Gates.
func (g *Gates) Admit(worker string, s history.Statement, left <-chan struct{}) peer.Admission {
	s.Worker = worker
	a := &admission{gates: g, statement: s, left: left}
	a.arrive()
	switch {
	case a.step.Fault == plan.LoseRequest:
		a.dropped = true
	case a.step.Hold == plan.BeforeStatement:
		a.dropped = !a.wait("before")
	}
	if a.dropped && a.armed != nil {
		a.lose("is lost on its way to the database")
	} else {
		a.count(+1)
	}
	return a
}

func (a *admission) Dropped() bool     { return a.dropped }
func (a *admission) Fault() plan.Fault { return a.step.Fault }
func (a *admission) Abandon()          { a.count(-1) }

func (a *admission) Withholds() bool {
	return a.undecided || a.step.FollowsStatement()
}

// arrive finds what is armed for the statement, and records it unless only its result can make it worth that.
func (a *admission) arrive() {
	g, s := a.gates, &a.statement
	g.mu.Lock()
	defer g.mu.Unlock()
	s.During = g.activityOf(s.Worker)
	a.dropped = g.record.Failed() || g.ctx.Err() != nil
	a.polling = s.Blocking || slices.Contains(g.store.Polled, s.ID)
	a.ignored = a.dropped || s.During == history.InSetup || (s.During == history.InQuestion && slices.Contains(g.store.Asked, s.ID))
	if a.ignored {
		return
	}
	a.take(func(step plan.Step) bool { return !s.Blocking && (!a.polling || !step.FollowsStatement()) })
	a.undecided = a.polling && a.armed == nil && slices.ContainsFunc(g.armed, func(step *armed) bool { return !step.Spent && step.OnStatement() })
	s.Arrived = g.record.Now()
	if a.armed != nil || (!a.polling && g.repeats[a.series()] < maxRepeats) {
		a.record()
	}
}

func (a *admission) series() string { return a.statement.Worker + " " + a.statement.ID }

// record adds the statement to the history. It needs the lock.
func (a *admission) record() {
	g, s := a.gates, &a.statement
	// A worker that gets to a statement for the first time is getting on. One that repeats it may only be waiting.
	if g.repeats[a.series()]++; g.repeats[a.series()] == 1 && !a.polling && s.During != history.InQuestion {
		g.record.Progress()
	}
	g.secrets.Statement(s)
	g.weight += len(s.SQL) + len(strings.Join(s.Values, ""))
	if g.weight > maxWeight || history.Ask(g.record, func(h *history.History) bool { return len(h.Statements) >= maxRequests }) {
		g.record.Fail(fmt.Errorf("the target floods its database: a trial takes %d statements and %d MiB", maxRequests, maxWeight>>20))
	}
	g.record.Write(func(h *history.History, _ history.Moment) {
		s.N = len(h.Statements) + 1
		h.Statements = append(h.Statements, *s)
	})
}

// count keeps the number of statements that the database is at work on for an operation.
func (a *admission) count(change int) {
	if !a.polling && !a.ignored {
		a.gates.change(func() { a.gates.flow.Statements += change })
	}
}

// End implements peer.Admission.
func (a *admission) End(result history.Result) bool {
	a.count(-1)
	if a.ignored {
		return true
	}
	a.recordResult(result)
	switch {
	case a.step.Fault == plan.SerializationFailure:
		a.mark(history.StoreFault, "fails with a serialization failure")
	case a.step.Hold == plan.AfterStatement && a.wait("after"):
	case a.step.FollowsStatement():
		a.lose("has run, and its reply is lost")
		return false
	}
	return true
}

func (a *admission) recordResult(result history.Result) {
	g := a.gates
	g.mu.Lock()
	defer g.mu.Unlock()
	if a.undecided && result.Rows > 0 {
		a.take(plan.Step.FollowsStatement)
	}
	telling := a.armed != nil || (result.Rows > 0 && (result.Changed || g.repeats[a.series()] < maxRepeats))
	if a.statement.N == 0 && (telling || (result.Committed && !a.polling)) && (a.armed != nil || !g.record.Failed()) {
		a.record()
	}
	if a.statement.N != 0 {
		g.secrets.Result(&result)
		a.change(func(s *history.Statement, now history.Moment) { s.Answered, s.Result = now, result })
	}
}

func (a *admission) change(alter func(s *history.Statement, now history.Moment)) {
	a.gates.record.Write(func(h *history.History, now history.Moment) { alter(h.Statement(a.statement.N), now) })
}

func (a *admission) mark(kind history.MarkKind, text string) {
	a.gates.record.Add(history.Mark{Kind: kind, Worker: a.statement.Worker, Statement: a.statement.N, Text: a.statement.Name + " " + text})
	a.gates.record.Progress()
}

func (a *admission) lose(text string) {
	a.change(func(s *history.Statement, _ history.Moment) { s.Lost = true })
	a.mark(history.StoreFault, text)
}

// wait holds the statement, and reports whether it may go on.
func (a *admission) wait(where string) bool {
	g, s := a.gates, &a.statement
	g.change(func() { g.flow.Open++ })
	defer g.change(func() { g.flow.Open-- })
	g.reach(a.armed, history.Mark{Kind: history.Held, Worker: s.Worker, Statement: s.N, Text: fmt.Sprintf("held %s %s", where, s.Name)})
	return g.await(a.armed, a.left, func(h *history.History, now history.Moment) { h.Statement(s.N).Left = now })
}

// take finds the first of some armed steps that takes the statement. Each counts the statements that are like its own
// from when it was armed, but fires only in its turn. It needs the lock.
func (a *admission) take(among func(plan.Step) bool) {
	g, s, inTurn := a.gates, &a.statement, true
	for _, step := range g.armed {
		if step.Spent {
			continue
		}
		if among(step.Step) && g.reaches(step, s) && inTurn {
			g.hit(step, s.Worker)
			step.Spent, a.armed, a.step, inTurn = true, step, step.Step, false
			s.Fault, s.Hold, s.LongHold = string(step.Fault), string(step.Hold), step.Long
		}
		inTurn = inTurn && (step.Hits > 0 || step.Lookups)
	}
}

// reaches counts a statement for a step, and reports whether it is the one that the step waits for.
func (g *Gates) reaches(a *armed, s *history.Statement) bool {
	switch {
	case !a.OnStatement() || (a.Fault == plan.SerializationFailure && !s.Serializes()):
		return false
	case a.SQL != "":
		return strings.Contains(strings.ToLower(s.SQL), strings.ToLower(strings.Join(strings.Fields(a.SQL), " ")))
	}
	point := g.store.Points[a.Statement-1]
	if point.ID != s.ID || (point.Stalled != 0 && s.During != history.InRecover) {
		return false
	}
	a.alike++
	return a.alike >= point.Occurrence
}
