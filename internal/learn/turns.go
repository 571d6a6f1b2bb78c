package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer/model"
	"github.com/retrydrill/retrydrill/internal/redact"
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
func (b *Baseline) addTurns(h *history.History) {
	for _, r := range h.Requests {
		if r.Class == history.Write && len(b.Turns) > 0 {
			b.Turns[len(b.Turns)-1].Writes = true
		}
		if r.Turn == nil {
			continue
		}
		b.ModelKnowsParams = b.ModelKnowsParams || r.Turn.KnowsParams
		for i := range b.Turns {
			b.Turns[i].Answered = b.Turns[i].Answered || b.Turns[i].N == r.Turn.After
		}
		if slices.ContainsFunc(b.Turns, func(t Turn) bool { return t.N == r.Turn.N }) {
			continue
		}
		turn := Turn{N: r.Turn.N, Reorders: len(r.Response.Calls) > 1}
		for _, call := range r.Response.Calls {
			turn.Tools = append(turn.Tools, call.Tool)
			turn.Reorders = turn.Reorders || model.Reordered(call.Arguments) != call.Arguments
		}
		b.Turns = append(b.Turns, turn)
	}
}

// turnsTaken tells what the model answered, if it was asked.
func turnsTaken(h *history.History) []string {
	var taken []string
	for _, r := range h.Requests {
		if r.Turn == nil {
			continue
		}
		var tools []string
		for _, call := range r.Response.Calls {
			tools = append(tools, call.Tool)
		}
		taken = append(taken, fmt.Sprintf("turn %d (%s)", r.Turn.N, cmp.Or(strings.Join(tools, ", "), "a text")))
	}
	if taken == nil {
		return nil
	}
	return []string{"The model answered with " + redact.Clip(strings.Join(taken, ", "), 400) + ". " +
		"It goes by what a conversation has of its earlier answers, so a new one starts at the first turn, unless when says otherwise."}
}
