package peer

import (
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// Admission is a statement on its way to a real server. Its relay must call End or Abandon, once.
type Admission struct{ passage Passage }

// Admit takes a statement as far as the server. It returns nil if the connection is to be reset in place of sending it.
// Left is closed once the sender's connection is gone.
func Admit(gates Gates, worker string, s history.Statement, left <-chan struct{}) *Admission {
	p := gates.Arrive(Exchange{Worker: worker, Statement: &s, Left: left})
	if p == nil {
		return nil
	}
	if p.Step().Fault == plan.LoseRequest || !p.At(plan.BeforeStatement) {
		p.End(true)
		return nil
	}
	return &Admission{p}
}

// Fault returns what is to go wrong with the statement, if anything.
func (a *Admission) Fault() plan.Fault { return a.passage.Step().Fault }

// Withholds reports whether no part of the answer may reach the sender before End has returned.
func (a *Admission) Withholds() bool { return a.passage.Withholds() }

// End hands in the answer, and reports whether the sender is to get it. If not, the connection ends as the Fault says.
func (a *Admission) End(result history.Result) bool {
	a.passage.Answer(Answer{Result: result})
	fault := a.Fault()
	heard := fault != plan.Reset && fault != plan.Close && a.passage.At(plan.AfterStatement)
	a.passage.End(!heard)
	return heard
}

// Abandon says that the server hung up without an answer.
func (a *Admission) Abandon() { a.passage.End(false) }
