package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
)

func init() {
	explain.Advise(explain.Advice{WhyResent: whyResent, WhyRerun: whyRerun, WhyRow: whyRow, Amend: amend})
}

var none explain.Explanation

const (
	mendAgentKey = "Keep an action's identity outside the model: make the key from the operation's id and the action's name, " +
		"never from the call's id or its arguments."
	mendToolRecord = "Record each tool call under the operation's id and the action's name before it runs, and answer a repeat from that record."
)

// callBehind returns the model's answer whose calls a request was sent for, or nil. That is the last one that its
// worker got or, for a worker that took over from a checkpoint, that any did.
func callBehind(a *attribute.Account, r *history.Request) *history.Request {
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

func repeatsItsCalls(turn *history.Request) bool { return repeatsCalls(plan.Fault(turn.Fault)) }

// whyResent tells why two attempts had different keys, if the model's calls show that.
func whyResent(a *attribute.Account, first, second *history.Request) explain.Explanation {
	earlier, later := callBehind(a, first), callBehind(a, second)
	if earlier == nil || later == earlier || first.Key == second.Key || first.Key == "" {
		return none
	}
	hasID := func(call history.ToolCall) bool { return strings.Contains(second.Key, call.ID) }
	sameText := func(a, b history.ToolCall) bool { return a.Arguments == b.Arguments }
	switch {
	case slices.ContainsFunc(later.Response.Calls, hasID):
		return explain.Because("key-from-call-id", "The key is the id of the model's tool call, which is new each time that the model is asked.", mendAgentKey)
	case !repeatsItsCalls(later):
		return none
	case slices.EqualFunc(earlier.Response.Calls, later.Response.Calls, sameText):
		return explain.Because("key-from-call-id", "The model made the same call under a new id, and the key changed. "+
			"It is made from the call's id or its place in the conversation, or anew for each call.", mendAgentKey)
	}
	return explain.Because("key-from-arguments", "The model made the same calls in another order, and the key changed. It is made from the "+
		"arguments' text, such as by a hash, or from the call's place in its turn. If model-repeats/same-arguments fails too, "+
		"it is made from the call's id or its place in the conversation, or anew for each call.", mendAgentKey)
}

// whyRerun tells why a tool ran again, if the model's turns show that.
func whyRerun(a *attribute.Account, first, second *history.Request) explain.Explanation {
	call := callBehind(a, first)
	if call == nil {
		return none
	}
	var andKey string
	if a.H.Setting.Contract(first.Destination).Key != "" && first.Key != second.Key {
		andKey = " " + mendAgentKey
	}
	return whyRunAgain(a, call, first.Arrived, second.Arrived, andKey)
}

// whyRow is whyRerun for a row too many, whose call is taken to be the first.
func whyRow(a *attribute.Account, r history.Reading) explain.Explanation {
	turns := a.TurnsBetween(history.Moment{}, r.Ended)
	if len(turns) == 0 || turns[0].Response.Calls == nil || a.OverlapBefore(r.Ended) {
		return none
	}
	return whyRunAgain(a, turns[0], turns[0].Answered, r.Ended, "")
}

// whyRunAgain reads the turns between two runs of a call's tool. AndKey is added to the fix.
func whyRunAgain(a *attribute.Account, call *history.Request, from, to history.Moment, andKey string) explain.Explanation {
	turns := a.TurnsBetween(from, to)
	stopped := a.H.MarkedBetween(history.Killed, from, to) || a.H.MarkedBetween(history.Terminated, from, to)
	startedOver := slices.ContainsFunc(turns, func(turn *history.Request) bool { return turn.Turn.N == 1 && turn.Fault == "" })
	modelFailed := slices.ContainsFunc(turns, (*history.Request).Faulted)
	stepFailed := slices.ContainsFunc(a.H.Requests, func(r history.Request) bool { return r.Faulted() && from.Before(r.Arrived) && r.Arrived.Before(to) })
	const mendCheckpoint = "Save that a tool is about to run before it runs, and its result before the next turn. " +
		"On resuming, treat a call without a result as unknown, or resend it under the operation's key."
	switch {
	case slices.ContainsFunc(turns, repeatsItsCalls):
		return explain.Because("model-repeated", "The model called the tool again, as models do, and the tool did its work again.", mendToolRecord+andKey)
	case stopped && startedOver && call.Turn.N == 1:
		return explain.Because("checkpoint-too-late", "The worker died after the tool had run, and the next one began at the first turn. "+
			"Either the checkpoint is saved only after the tool or the following turn, or there is none and the task starts over.", mendCheckpoint+andKey)
	case startedOver && (stopped || stepFailed):
		inferred := "The task was started over from its first turn, and its tools ran again."
		if modelFailed && !stopped {
			inferred = "A turn of the model failed. " + inferred
		}
		return explain.Because("task-restarted", inferred, "Retry the step that failed, not the task. "+mendToolRecord+andKey)
	case stopped || modelFailed:
		return explain.Because("checkpoint-too-late", fmt.Sprintf("The agent resumed from a checkpoint that did not have the result of turn %d, "+
			"though its tool had run.", call.Turn.N), mendCheckpoint+andKey)
	}
	return none
}

// amend blames a wrong effect on the call behind it, if that was cut off, and a false success on the model's last word.
func amend(f judge.Finding, told *result.Finding) {
	switch a := f.Of; {
	case f.Rule == judge.WrongEffect && f.Form == judge.WrongField && !f.Effect.Own():
		if call := callBehind(a, a.RequestOf(f.Effect)); call != nil && call.Fault == string(BadCall) {
			told.Cause, told.Inferred = "bad-call-run", "The model's answer was cut off in a call's arguments, and the tool ran all the same."
			told.Mend = "Check the answer's stop reason and the call's arguments before a tool runs. Tell the model of the error, and never fall back on defaults."
		}
	case f.Rule == judge.FalseSuccess && slices.ContainsFunc(a.TurnsBetween(history.Moment{}, attribute.End), func(turn *history.Request) bool {
		return turn.Outcome == history.Unchanged && turn.Response.Calls == nil
	}):
		told.Mend += " The scripted model goes on whatever a tool returns, as a real one may. " +
			"Take the operation's state from the tools' results, not from the model's last word."
	}
}
