package trial

import (
	"context"
	"errors"
	"time"
)

// grace is how long learning, judging and redacting may go on once a run has been stopped.
const grace = time.Second

var errOverdue = errors.New("the run was interrupted before this trial had been judged")

// overdueAfter returns a channel that is closed when the grace after a context's end has run out.
func overdueAfter(ctx context.Context) <-chan struct{} {
	overdue := make(chan struct{})
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { close(overdue) }) })
	return overdue
}

// inTime does some work on the histories of closed trials, and reports whether it ended before the run was overdue.
// If not, the work may still go on, so the caller must not use what it sets. It must hold nothing that needs cleaning up.
func (r *Run) inTime(work func()) bool {
	select {
	case <-r.overdue:
		return false
	default:
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return true
	case <-r.overdue:
		return false
	}
}

// inTimeFor is inTime for work with a result, which is zero if it comes too late.
func inTimeFor[T any](r *Run, work func() T) (result T, ended bool) {
	var made T
	if !r.inTime(func() { made = work() }) {
		return result, false
	}
	return made, true
}
