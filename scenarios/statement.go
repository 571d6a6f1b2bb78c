package scenarios

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/harness"
)

// statement is one of the clean run's statements, as a place for a fault.
type statement struct {
	harness.Statement
	stage *stage
	on    harness.Option
}

// eachStatement yields every statement that a fault can be aimed at.
func (s *stage) eachStatement(yield func(statement) bool) {
	for _, known := range s.Statements {
		if !yield(statement{known, s, harness.OnStatement(known.N)}) {
			return
		}
	}
}

// eachCommit yields those of them that make changes final.
func (s *stage) eachCommit(yield func(statement) bool) {
	for st := range s.eachStatement {
		if st.Commits && !yield(st) {
			return
		}
	}
}

// add adds a variant that tries its fault on this statement.
func (st statement) add(name, story string, steps play) {
	if st.Stalled != 0 {
		story = fmt.Sprintf("A worker is paused after write %d for longer than its lease, and recover runs. %s", st.Stalled, story)
	}
	v := st.stage.add(fmt.Sprintf("%s-statement-%d", name, st.N), story, steps)
	v.write = fmt.Sprintf("statement %d of %d: %s", st.N, len(st.stage.Statements), st.Name)
	v.onlyIfNamed = st.Spared || (st.Stalled > 0 && st.stage.Writes[st.Stalled-1].Spared)
}

// reach lets the target get to this statement, once arm has aimed something at it. For one that recover makes only
// when a worker has stalled, it returns what lets that worker finish.
func (st statement) reach(t *harness.Trial, op harness.Operation, arm func()) (finishSlowJob func()) {
	if st.Stalled == 0 {
		arm()
		t.Worker("a").Deliver(op)
		return func() {}
	}
	slow := st.stage.holdAfterWrite(t, op, st.Stalled)
	t.Worker("a").Pause()
	t.Advance(st.stage.PastLease)
	arm()
	t.Recover()
	return func() {
		t.Worker("a").Resume()
		slow.Release()
	}
}

// holdAfterWrite returns when a write is made and the store does not know of it yet. It holds the next statement if it can.
// A held response runs into the client's timeout while recover starts, and the slow job would then end in an error.
func (s *stage) holdAfterWrite(t *harness.Trial, op harness.Operation, n int) harness.Gate {
	next := slices.IndexFunc(s.Statements, func(st harness.Statement) bool { return st.Stalled == 0 && st.After == n })
	if next < 0 || s.Statements[next].Polled || s.Statements[next].InWebhook || s.Statements[next].InRecover {
		return write{s.Writes[n-1], s, harness.OnWrite(n)}.hold(t, op, harness.AfterCommit)
	}
	gate := t.Hold(harness.BeforeStatement, harness.OnStatement(s.Statements[next].N))
	t.Worker("a").Deliver(op)
	gate.Wait()
	return gate
}

// hold returns when this statement is held.
func (st statement) hold(t *harness.Trial, op harness.Operation, point harness.Point) (gate harness.Gate, finishSlowJob func()) {
	finishSlowJob = st.reach(t, op, func() { gate = t.Hold(point, st.on) })
	gate.Wait()
	return gate, finishSlowJob
}

// hasEvents reports whether a webhook can come while this statement is held.
func (st statement) hasEvents() bool {
	sends := slices.ContainsFunc(st.stage.Writes[:st.After], func(w harness.Write) bool { return w.SendsWebhooks })
	return st.stage.HasWebhook && st.stage.Events > 0 && sends
}
