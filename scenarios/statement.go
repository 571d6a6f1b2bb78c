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
	v.onlyIfNamed = st.stage.spared[st.Stalled]
}

// reach lets the target get to this statement, once arm has aimed something at it. For one that recover makes only
// when a worker has stalled, it returns what lets that worker finish.
func (st statement) reach(t *harness.Trial, op harness.Operation, arm func()) (finishSlowJob func()) {
	if st.Stalled == 0 {
		arm()
		t.Worker("a").Deliver(op)
		return func() {}
	}
	slow := write{st.stage.Writes[st.Stalled-1], st.stage, harness.OnWrite(st.Stalled)}.hold(t, op, harness.AfterCommit)
	t.Worker("a").Pause()
	t.Advance(st.stage.PastLease)
	arm()
	t.Recover()
	return func() {
		t.Worker("a").Resume()
		slow.Release()
	}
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
