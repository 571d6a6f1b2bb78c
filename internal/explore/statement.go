package explore

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// statementMoves lists what can happen at the clean run's statements. They only begin a schedule,
// since after another fault the target's statements are no longer the clean run's.
func statementMoves(run *trial.Run) (moves []move) {
	kill, race := plan.Step{Kill: plan.Sender}, plan.Step{Deliver: plan.Other}
	for i, point := range run.Known.Store.Points {
		add := func(m move) {
			m.name, m.step.Statement = fmt.Sprintf("%s@%d", m.name, i+1), i+1
			moves = append(moves, m)
		}
		if point.Stalled != 0 || point.Spared {
			continue
		}
		gate := plan.BeforeStatement
		if point.Polled {
			gate = plan.AfterStatement
		}
		if point.Races {
			add(hold("race-statement", gate, 1, alone|overlaps, race))
		}
		if !point.Commits {
			continue
		}
		add(move{"close-statement", plan.Step{Fault: plan.Close}, 0.6, hides})
		if point.Serializes && !point.Polled {
			add(fault(plan.SerializationFailure, 0.8, 0))
		}
		if run.Known.FromSetup {
			continue
		}
		if !point.Polled {
			add(hold("kill-before-statement", plan.BeforeStatement, 0.6, hides, kill))
		}
		add(hold("kill-after-statement", plan.AfterStatement, 0.6, 0, kill))
	}
	return moves
}
