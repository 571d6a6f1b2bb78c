package explore

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// turnMoves lists what can happen to a request for a turn of the model.
func turnMoves(run *trial.Run, h *history.History, r history.Request) []move {
	moves, n := declaredMoves(h, &r), r.Turn.N
	if slices.ContainsFunc(run.Known.Turns, func(t learn.Turn) bool { return t.N == n && t.Spared }) {
		return nil
	}
	if n > len(run.Config.Model.Turns) {
		return moves
	}
	moves = append(moves, move{"model-error", plan.Step{Fault: plan.Error}, 0.2, 0}.inTurn(n), move{"model-cut", plan.Step{Fault: plan.CutBody}, 1, alone}.inTurn(n))
	if !run.Known.FromSetup {
		moves = append(moves, hold("kill-in-turn", plan.BeforeAnswer, 0.4, 0, plan.Step{Kill: plan.Sender}).inTurn(n))
	}
	return moves
}

func (m move) inTurn(n int) move {
	m.name, m.step.Turn = fmt.Sprintf("%s@%d", m.name, n), n
	return m
}
