package explore

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// turnMoves lists what can happen to a request for a turn of the model.
func turnMoves(run *trial.Run, r history.Request) (moves []move) {
	add := func(turn int, m move) {
		m.name, m.step.Turn = fmt.Sprintf("%s@%d", m.name, turn), turn
		moves = append(moves, m)
	}
	if after := r.Turn.After; after != 0 {
		add(after, fault(plan.RepeatCall, 0.2, 0))
		add(after, fault(plan.ReorderCall, 0.6, 0))
	}
	n := r.Turn.N
	if n > len(run.Config.Model.Turns) {
		return moves
	}
	add(n, move{"model-error", plan.Step{Fault: plan.Error}, 0.2, 0})
	add(n, move{"model-cut", plan.Step{Fault: plan.CutBody}, 1, alone})
	if r.Response.Calls != nil {
		add(n, fault(plan.BadCall, 0.6, 0))
	}
	if !run.Known.FromSetup {
		add(n, hold("kill-in-turn", plan.BeforeAnswer, 0.4, 0, plan.Step{Kill: plan.Sender}))
	}
	return moves
}
