package judge_test

import "testing"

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
