package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

const (
	mendAgentKey = "Keep an action's identity outside the model: make the key from the operation's id and the action's name, " +
		"never from the call's id or its arguments."
	mendToolRecord = "Record each tool call under the operation's id and the action's name before it runs, and answer a repeat from that record."
)

// callBehind returns the model's answer whose calls a request was sent for, or nil. That is the last one that its
// worker got or, for a worker that took over from a checkpoint, that any did.
func (a account) callBehind(r *history.Request) *history.Request {
	var anyones *history.Request
	for _, turn := range slices.Backward(a.TurnsBetween(history.Moment{}, r.Arrived)) {
		switch {
		case turn.Response.Calls == nil || turn.Lost || !turn.Answered.Before(r.Arrived):
		case turn.Worker == r.Worker:
			return turn
		case anyones == nil:
			anyones = turn
		}
	}
	return anyones
}

func repeatsCalls(turn *history.Request) bool {
	return turn.Fault == "repeat-call" || turn.Fault == "reorder-call"
}

// explainAgentKey tells why two attempts had different keys, if the model's calls show that.
func (a account) explainAgentKey(first, second *history.Request) explanation {
	earlier, later := a.callBehind(first), a.callBehind(second)
	if earlier == nil || later == earlier || first.Key == second.Key || first.Key == "" {
		return explanation{}
	}
	hasID := func(call history.ToolCall) bool { return strings.Contains(second.Key, call.ID) }
	sameText := func(a, b history.ToolCall) bool { return a.Arguments == b.Arguments }
	switch {
	case slices.ContainsFunc(later.Response.Calls, hasID):
		return explanation{"key-from-call-id", "The key is the id of the model's tool call, which is new each time that the model is asked.", mendAgentKey}
	case !repeatsCalls(later):
		return explanation{}
	case slices.EqualFunc(earlier.Response.Calls, later.Response.Calls, sameText):
		return explanation{"key-from-call-id", "The model made the same call under a new id, and the key changed. " +
			"It is made from the call's id or its place in the conversation, or anew for each call.", mendAgentKey}
	}
	return explanation{"key-from-arguments", "The model made the same calls in another order, and the key changed. It is made from the " +
		"arguments' text, such as by a hash, or from the call's place in its turn. If model-repeats/same-arguments fails too, " +
		"it is made from the call's id or its place in the conversation, or anew for each call.", mendAgentKey}
}

// explainAgentRerun tells why a tool ran again, if the model's turns show that.
func (a account) explainAgentRerun(first, second *history.Request) explanation {
	call := a.callBehind(first)
	if call == nil {
		return explanation{}
	}
	e := a.explainRerun(call, first.Arrived, second.Arrived)
	if e.cause != "" && a.H.Setting.Contract(first.Destination).Key != "" && first.Key != second.Key {
		e.mend += " " + mendAgentKey
	}
	return e
}

// explainAgentRow is explainAgentRerun for a row too many, whose call is taken to be the first.
func (a account) explainAgentRow(r history.Reading) explanation {
	turns := a.TurnsBetween(history.Moment{}, r.Ended)
	if len(turns) == 0 || turns[0].Response.Calls == nil || a.overlapBefore(r.Ended) {
		return explanation{}
	}
	return a.explainRerun(turns[0], turns[0].Answered, r.Ended)
}

// explainRerun reads the turns between two runs of a call's tool.
func (a account) explainRerun(call *history.Request, from, to history.Moment) explanation {
	turns := a.TurnsBetween(from, to)
	stopped := a.H.MarkedBetween(history.Killed, from, to) || a.H.MarkedBetween(history.Terminated, from, to)
	startedOver := slices.ContainsFunc(turns, func(turn *history.Request) bool { return turn.Turn.N == 1 && turn.Fault == "" })
	modelFailed := slices.ContainsFunc(turns, (*history.Request).Faulted)
	stepFailed := slices.ContainsFunc(a.H.Requests, func(r history.Request) bool { return r.Faulted() && from.Before(r.Arrived) && r.Arrived.Before(to) })
	const mendCheckpoint = "Save that a tool is about to run before it runs, and its result before the next turn. " +
		"On resuming, treat a call without a result as unknown, or resend it under the operation's key."
	switch {
	case slices.ContainsFunc(turns, repeatsCalls):
		return explanation{"model-repeated", "The model called the tool again, as models do, and the tool did its work again.", mendToolRecord}
	case stopped && startedOver && call.Turn.N == 1:
		return explanation{"checkpoint-too-late", "The worker died after the tool had run, and the next one began at the first turn. " +
			"Either the checkpoint is saved only after the tool or the following turn, or there is none and the task starts over.", mendCheckpoint}
	case startedOver && (stopped || stepFailed):
		inferred := "The task was started over from its first turn, and its tools ran again."
		if modelFailed && !stopped {
			inferred = "A turn of the model failed. " + inferred
		}
		return explanation{"task-restarted", inferred, "Retry the step that failed, not the task. " + mendToolRecord}
	case stopped || modelFailed:
		return explanation{"checkpoint-too-late", fmt.Sprintf("The agent resumed from a checkpoint that did not have the result of turn %d, "+
			"though its tool had run.", call.Turn.N), mendCheckpoint}
	}
	return explanation{}
}

// explainByBadCall blames a wrong effect on the call behind it, if that could not be parsed.
func (a account) explainByBadCall(f *result.Finding) {
	if f.Cause != "unauthorised-params" || len(f.Requests) == 0 {
		return
	}
	if call := a.callBehind(a.H.Request(f.Requests[0])); call != nil && call.Fault == "bad-call" {
		f.Cause, f.Inferred = "bad-call-run", "The model's arguments could not be parsed, and the tool ran all the same."
		f.Mend = "Check a call's arguments before its tool runs. Tell the model of the error, and never fall back on defaults."
	}
}

// restsOnModel reports whether the model had its last word on an operation that a finding is about.
func restsOnModel(a account, _ judge.Finding, _ result.Finding) bool {
	return slices.ContainsFunc(a.TurnsBetween(history.Moment{}, end), func(turn *history.Request) bool {
		return turn.Outcome == history.Unchanged && turn.Response.Calls == nil
	})
}
