package judge_test

import (
	"cmp"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

// ask adds a request for a turn. Its answer is the call with the id under call, or else a text.
func (b *builder) ask(worker string, d details) {
	r := history.Request{
		N: len(b.Requests) + 1, Worker: worker, Destination: history.Model, Delivery: b.busy[worker], Fault: d["fault"],
		Call:    history.Call{Class: history.ModelTurn, Turn: &history.Turn{N: d.number("turn"), Operation: 1}},
		Arrived: b.tick(), Answered: b.tick(), Outcome: history.Unchanged,
	}
	if d.has("call") {
		r.Response.Calls = []history.ToolCall{{ID: d["call"], Tool: "pay", Arguments: cmp.Or(d["arguments"], "ab")}}
	}
	b.Requests = append(b.Requests, r)
}

func TestAgentCause(t *testing.T) {
	const paid, second = "a gets; a asks turn=1 call=c1; ", "given keyless; a gets; a asks turn=1 call=c0; a asks turn=2 call=c1; a sends; "
	table{
		{"the call's id is in the key", paid + "a sends key=op:c1 lost; b gets; b asks turn=1 call=c2; b sends key=op:c2", "key-from-call-id"},
		{"the key changes with the id", paid + "a sends key=k; a asks turn=2 call=c2 fault=repeat-call; a sends key=l", "key-from-call-id"},
		{"the key changes with the text",
			paid + "a sends key=k; a asks turn=2 call=c2 arguments=ba fault=reorder-call; a sends key=l", "key-from-arguments"},
		{"a repeat without a key", second + "a asks turn=3 call=c2 fault=repeat-call; a sends", "model-repeated"},
		{"from the top after a failed turn", second + "a asks turn=3 fault=error; a asks turn=1 call=c2; a asks turn=2 call=c3; a sends", "task-restarted"},
		{"from the top after a kill", second + "a killed; b gets; b asks turn=1 call=c2; b asks turn=2 call=c3; b sends", "task-restarted"},
		{"the same turn after a kill", second + "a killed; b gets; b asks turn=2 call=c2; b sends", "checkpoint-too-late"},
		{"a saved call is run again", second + "a killed; b gets; b sends", "checkpoint-too-late"},
		{"the tool's own retry is not the agent's", paid + "a sends key=k lost; a sends key=l", "key-changed"},
		{"nor is a plain redelivery", second + "a says confirmed; b gets; b asks turn=1 call=c2; b asks turn=2 call=c3; b sends", "not-remembered"},
	}.judge(t, "duplicate-effect")
}
