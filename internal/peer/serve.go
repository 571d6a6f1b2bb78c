package peer

import (
	"context"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Served is a request that is answered in stages: it takes its key, commits, and is answered.
// One goroutine calls Begin, then Commit if Begin says so, then End. It may wait between them, and go to End early.
type Served interface {
	// Exchange returns what is known of it on arrival, but for the worker.
	Exchange() Exchange
	// Begin reports whether there is anything to commit.
	Begin() (executes bool)
	// Commit hands each effect to record before any other exchange can see it. Record returns the effect's number,
	// or 0 for one that is not counted, which sends no event.
	Commit(fault plan.Fault, record func(history.Effect) int)
	// End answers, refuses or loses it, and hands the answer to record before the sender can know of it.
	End(ctx context.Context, ending Ending, record func(Answer))
}

// Ending says what is to go wrong with a request. The zero Ending is an ordinary answer.
type Ending struct {
	Fault plan.Fault
	Toxic *plan.Toxic
	// Dropped ends the connection without an answer, wherever the request has got to.
	Dropped bool
}

// Serve takes a request through the gates to its end. It returns false, and leaves the request alone, if it has no Passage.
func Serve(gates Gates, worker string, request Served) bool {
	x := request.Exchange()
	x.Worker = worker
	if x.Socket != nil {
		x.Request.Source = gates.SourceOf(x.Socket)
	}
	p := gates.Arrive(x)
	if p == nil {
		return false
	}
	step := p.Step()
	ending := Ending{Fault: step.Fault, Toxic: step.Toxic, Dropped: !commit(p, request)}
	request.End(p.Context(), ending, p.Answer)
	p.End(ending.Dropped)
	return true
}

// commit takes a request as far as its answer, and reports whether it is to get one.
func commit(p Passage, request Served) bool {
	fault := p.Step().Fault
	switch fault {
	case plan.LoseRequest:
		return false
	case plan.Unavailable, plan.Throttle:
		return true
	}
	if !p.At(plan.BeforeKey) {
		return false
	}
	executes := request.Begin()
	// A replay or a conflict has no key to hold, so a late one only loses its response.
	if (fault == plan.LateWithKey && !executes) || !p.At(plan.AfterKey) {
		return false
	}
	if executes {
		request.Commit(fault, p.Effect)
	}
	return p.At(plan.AfterCommit) && p.At(plan.BeforeAnswer)
}
