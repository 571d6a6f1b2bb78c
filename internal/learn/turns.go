package learn

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Turn is a turn of the model that the clean run asked for.
type Turn struct {
	N     int
	Tools []string
	// Answered is set if the model was asked again with the results of its calls.
	Answered bool
	// Reorders is set if its calls, or their arguments, can be put in another order.
	Reorders bool
	// Writes is set if a write came after it, and before the next turn.
	Writes bool
}

// addTurns reads the model's part in a clean run.
func (m *Model) addTurns(h *history.History) {
	for _, r := range h.Requests {
		if r.Class == history.Write && len(m.Turns) > 0 {
			m.Turns[len(m.Turns)-1].Writes = true
		}
		if r.Turn == nil {
			continue
		}
		m.ModelKnowsParams = m.ModelKnowsParams || r.Turn.KnowsParams
		for i := range m.Turns {
			m.Turns[i].Answered = m.Turns[i].Answered || m.Turns[i].N == r.Turn.After
		}
		if slices.ContainsFunc(m.Turns, func(t Turn) bool { return t.N == r.Turn.N }) {
			continue
		}
		turn := Turn{N: r.Turn.N, Reorders: len(r.Response.Calls) > 1}
		for _, call := range r.Response.Calls {
			turn.Tools = append(turn.Tools, call.Tool)
			turn.Reorders = turn.Reorders || call.Permutable
		}
		m.Turns = append(m.Turns, turn)
	}
}
