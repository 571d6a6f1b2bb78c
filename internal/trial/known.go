package trial

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/peer"
)

// Known is what the clean runs showed: the model that their histories give, and what the engine saw beside those.
type Known struct {
	learn.Model
	// Clean is the first clean run.
	Clean *history.History
	// RecoverFailure is how the recover action ended, if it did not succeed.
	RecoverFailure string
	// StatusLooksUp is set if the status of an unpaid operation makes a look-up, as a success page does.
	StatusLooksUp bool
	// LeavesChildren is set if a command left a process running.
	LeavesChildren bool
	// Events counts the events that the destinations had for the target. Envelopes is set if one had an envelope.
	Events    int
	Envelopes bool
	// RealTimers says why the target's timers cannot be fired, if they cannot.
	RealTimers string
	// Later lists the writes that the target makes by itself, long after an operation.
	Later []aim.Later
	// Announced lists the routes whose writes had events.
	Announced []string
}

// learn reads evidence whose first run is this one.
func (run *cleanRun) learn(evidence learn.Evidence) Known {
	c := run.run.Config
	k := Known{
		Model: learn.Learn(evidence, c.Expect.Kinds), Clean: run.history, RecoverFailure: run.current.recoverFailure, StatusLooksUp: run.current.statusLooksUp,
		LeavesChildren: run.leavesChildren, Events: len(run.events), RealTimers: run.realTimers,
		Envelopes: slices.ContainsFunc(run.events, func(e peer.Event) bool { return e.Rewrapped != nil }),
	}
	// Rows need not show what the target was given.
	k.SendsParams = k.SendsParams || (!c.HasDestination() && c.Target.Deliver.Names("DRILL_AMOUNT", "DRILL_TEXT"))
	for _, e := range run.events {
		k.Announced = append(k.Announced, run.history.EndpointOf(run.history.Effect(e.Effect)).Route)
	}
	return k
}

// statements returns what the gates need to know of the target's statements.
func (k *Known) statements() gate.Statements {
	statements := gate.Statements{Polled: k.Store.Polled, Asked: k.Store.Asked}
	for _, p := range k.Store.Points {
		statements.Points = append(statements.Points, gate.Point{ID: p.ID, Occurrence: p.Occurrence, InRecover: p.Stalled != 0})
	}
	return statements
}
