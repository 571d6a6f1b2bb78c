package model

import (
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// The faults that only a turn can be given.
const (
	BadCall     plan.Fault = "bad-call"     // the model runs out of tokens in the arguments of the turn's last call
	RepeatCall  plan.Fault = "repeat-call"  // when the turn's results come, its calls are made again under new ids
	ReorderCall plan.Fault = "reorder-call" // likewise, with the calls and their arguments in reverse order
	StreamError plan.Fault = "stream-error" // a streamed answer begins, and ends in an error event
)

func init() {
	const withResults = "a turn that calls a tool, and a request with its results"
	calls := func(_ *history.History, r *history.Request) (int, bool) {
		if r.Turn == nil {
			return 0, false
		}
		return r.Turn.N, r.Response.Calls != nil
	}
	answers := func(_ *history.History, r *history.Request) (int, bool) {
		if r.Turn == nil {
			return 0, false
		}
		return r.Turn.After, r.Turn.After != 0
	}
	streams := func(_ *history.History, r *history.Request) (int, bool) {
		if r.Turn == nil {
			return 0, false
		}
		return r.Turn.N, r.Response.Header["Content-Type"] == eventStream
	}
	plan.Declare(
		plan.Declared{Fault: RepeatCall, OnTurn: true, Needs: withResults, Fits: answers, Rarity: 0.2},
		plan.Declared{Fault: ReorderCall, OnTurn: true, Needs: withResults, Fits: answers, Rarity: 0.6},
		plan.Declared{Fault: BadCall, OnTurn: true, Needs: "a turn that calls a tool", Fits: calls, Rarity: 0.6},
		plan.Declared{Fault: StreamError, OnTurn: true, Needs: "a turn that is streamed", Fits: streams, Rarity: 0.6},
	)
}

func repeatsCalls(f plan.Fault) bool { return f == RepeatCall || f == ReorderCall }

// takes returns which of those faults fit a request for a turn. Calls are repeated in answer to their results.
func takes(turn *history.Turn, streamed bool) func(plan.Step) bool {
	return func(s plan.Step) bool {
		switch {
		case turn == nil:
			return false
		case repeatsCalls(s.Fault):
			return s.Turn == turn.After
		}
		return s.Turn == turn.N && (s.Fault == BadCall || (s.Fault == StreamError && streamed))
	}
}
