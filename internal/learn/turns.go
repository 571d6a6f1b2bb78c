package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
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
	// Spared is set on one that gets a fault only when it is asked for by name, as others call the same tools.
	Spared bool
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
	for n := range middles(manyAlike(m.Turns, func(t Turn) string { return strings.Join(content.Set(t.Tools), " ") })) {
		m.Turns[n-1].Spared = true
	}
}

// TurnNotes says how many turns get no fault unless they are named.
func (m *Model) TurnNotes() []string {
	spared := slices.DeleteFunc(slices.Clone(m.Turns), func(t Turn) bool { return !t.Spared })
	if len(spared) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Of many turns that call the same tools, only the first, second and last get faults, so %d are left out. "+
		"One of those gets a fault when it is named, as in --scenario model-failure/error-turn-%d.", len(spared), spared[0].N)}
}
