package harness

import "github.com/retrydrill/retrydrill/internal/plan"

// Point is a place in a write, a statement or a turn at which it can be held.
type Point string

// The points, in the order in which a write passes them.
const (
	BeforeKey   = Point(plan.BeforeKey)
	AfterKey    = Point(plan.AfterKey)
	AfterCommit = Point(plan.AfterCommit)

	// These two need OnStatement or OnSQL.
	BeforeStatement = Point(plan.BeforeStatement) // the database has not seen it
	AfterStatement  = Point(plan.AfterStatement)  // it has run, and its reply is kept back

	// BeforeAnswer needs OnTurn. The agent waits for its model.
	BeforeAnswer = Point(plan.BeforeAnswer)
)

// Gate holds one request. One that is neither released nor dropped is released when the trial settles.
type Gate struct {
	trial *Trial
	n     int
}

// Hold sets a gate for the next write that no earlier fault or hold takes.
func (t *Trial) Hold(point Point, options ...Option) Gate {
	t.arm(plan.Step{Hold: plan.Gate(point)}, options)
	return Gate{t, t.engine().Holds()}
}

// Wait returns once a request is held. If none comes, the trial is inconclusive.
func (g Gate) Wait() { g.trial.do(plan.Step{Await: g.n}) }

// Release lets the request go on.
func (g Gate) Release() { g.trial.do(plan.Step{Release: g.n}) }

// Drop resets the request's connection. Before the commit the request is lost; after it, the response.
func (g Gate) Drop() { g.trial.do(plan.Step{Drop: g.n}) }
