package model_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer/model"
	"github.com/retrydrill/retrydrill/internal/plan"
)

var clean, trial = model.Options{Clean: true}, model.Options{}

func TestARetryGetsTheSameTurnUnderANewID(t *testing.T) {
	a := newAgent(t, clean)
	first, second := a.ask(), a.ask()
	if argumentsOf(first) != argumentsOf(second) || first.Get("tool_calls.0.id").Str == second.Get("tool_calls.0.id").Str {
		t.Errorf("got %s, then %s", first, second)
	}
	a.expect("refund", "ticket mail", "Done.")
	a.conversation = a.conversation[:1]
	a.expect("refund")
	if h := a.record.Final(); len(h.Effects) > 0 || a.record.Failed() {
		t.Errorf("the history has %v and %v", h.Effects, h.Marks)
	}
}

func TestTheTurnFollowsFromWhatIsLeftOfAConversation(t *testing.T) {
	for name, row := range map[string]struct {
		change func(conversation []string) []string
		want   string
	}{
		"early turns are trimmed":  {func(c []string) []string { return slices.Delete(c, 1, 3) }, "Done."},
		"a parallel call is open":  {func(c []string) []string { return c[:len(c)-1] }, "mail"},
		"the last turn is dropped": {func(c []string) []string { return c[:3] }, "ticket mail"},
		"the agent has its own ids": {func(c []string) []string {
			return []string{strings.ReplaceAll(strings.Join(c, ","), `"call_`, `"step_`)}
		}, "Done."},
		"an example comes first": {func(c []string) []string {
			example := strings.ReplaceAll(strings.Join(c[1:], ","), `"call_`, `"example_`)
			return []string{`{"role": "user", "content": "Refund my order."}`, example, `{"role": "assistant", "content": "Done."}`, c[0]}
		}, "refund"},
		"a greeting comes first": {func(c []string) []string { return []string{`{"role": "assistant", "content": "Hello."}`, c[0]} }, "refund"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, clean)
			a.expect("refund", "ticket mail")
			a.conversation = row.change(a.conversation)
			a.expect(row.want)
		})
	}
}

func TestATaskThatIsAskedForAgainStartsOver(t *testing.T) {
	a := newAgent(t, trial)
	a.expect("refund")
	a.tell("Go on with order-a.")
	a.expect("ticket mail", "Done.")
	a.tell("Thank you.")
	a.expect("Done.")
	a.tell("Refund order-a of tenant-1.")
	a.expect("refund", "ticket mail", "Done.", "Done.")
}

func TestEachKindOfConversationGetsItsOwnTurns(t *testing.T) {
	a, task := newAgent(t, clean), taskFor(1, "order-a", 4001)
	task.Turns = slices.Concat([]model.Turn{{Say: "A plan.", When: "You plan"}}, task.Turns)
	task.Turns[2].When = "You help"
	task.Turns = append(task.Turns, model.Turn{Say: "Helped.", When: "You help"})
	a.model.Brief(task)
	for prompt, answers := range map[string][]string{"You plan.": {"A plan."}, "You help.": {"ticket mail", "Helped."}, "You lead.": {"refund", "Done."}} {
		a.conversation = nil
		a.tell(prompt)
		a.tell("Refund order-a.")
		a.expect(answers...)
	}
	if a.record.Failed() {
		t.Errorf("the history has %v", a.record.Final().Marks)
	}
}

func TestACallAndItsResultMustBePaired(t *testing.T) {
	for want, dropped := range map[string]int{"": 0, "a tool's result without its call": 1, `a call of "refund" without a result`: 2} {
		a := newAgent(t, trial)
		a.expect("refund", "ticket mail")
		a.conversation = slices.Delete(a.conversation, dropped, dropped+1)
		a.ask()
		if got := a.record.Final().Requests[2].Turn.Unpaired; got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}

func TestParallelCallsComeOneByOneIfTheAgentAsks(t *testing.T) {
	a := newAgent(t, clean)
	a.options = `"parallel_tool_calls": false,`
	a.expect("refund", "ticket", "mail", "Done.")
}

func TestEachConversationGetsItsOwnOperation(t *testing.T) {
	a := newAgent(t, trial)
	a.model.Brief(taskFor(2, "order-b", 5003))
	if got := argumentsOf(a.turn()); !strings.Contains(got, "order-a") {
		t.Errorf("the first operation's conversation got %s", got)
	}
	a.expect("ticket mail", "Done.")
	a.tell("Now refund 5003 cents, request 940012.")
	if got := argumentsOf(a.turn()); !strings.Contains(got, "order-b") {
		t.Errorf("the same conversation, about the second operation, got %s", got)
	}
	a.expect("ticket mail", "Done.", "Done.")
}

func TestTheOpenDeliveryDecidesWhereThePromptDoesNot(t *testing.T) {
	for _, background := range []bool{false, true} {
		a := newAgent(t, model.Options{Background: background})
		a.model.Brief(taskFor(2, "order-b", 5003))
		a.record.Write(func(h *history.History, _ history.Moment) {
			h.Deliveries = []history.Delivery{{Operation: 1, Worker: "a"}}
		})
		a.conversation = nil
		a.tell("Refund the order of tenant-1.")
		if got := argumentsOf(a.ask()); strings.Contains(got, "order-a") == background {
			t.Errorf("with work in the background %t, got %q", background, got)
		}
		if background {
			a.marked(history.Doubt, "put DRILL_OP in its prompt")
		}
	}
}

func TestABrokenCallIsMadeAgain(t *testing.T) {
	a := newAgent(t, trial, plan.Step{Fault: model.BadCall, Turn: 2})
	a.expect("refund")
	if arguments := a.turn().Get("tool_calls.#.function.arguments").Array(); !gjson.Valid(arguments[0].Str) || gjson.Valid(arguments[1].Str) {
		t.Errorf("got %v; want only the last call broken", arguments)
	}
	a.expect("mail", "Done.")
}

func TestRepeats(t *testing.T) {
	a := newAgent(t, trial, plan.Step{Fault: model.ReorderCall, Turn: 1}, plan.Step{Fault: model.RepeatCall, Turn: 2})
	a.expect("refund")
	if got := argumentsOf(a.turn()); got != `{"order":"order-a","cents":4001}` {
		t.Errorf("the reordered call has %s", got)
	}
	a.expect("ticket mail", "ticket mail", "Done.")
}

func TestAToolThatIsNoLongerOfferedIsNotCalled(t *testing.T) {
	a := newAgent(t, trial, plan.Step{Fault: model.RepeatCall, Turn: 1})
	a.expect("refund")
	a.tools = []string{"mail"}
	a.expect("mail", "Done.")
	a.marked(history.CutShort, "no longer offered the tool")
}

func TestLeavingTheScriptEndsACleanRun(t *testing.T) {
	for want, leave := range map[string]func(*agent){
		`calls the tool "refund", which the agent did not offer; did you mean "refund_order"? (it offered: refund_order, mail)`: func(a *agent) {
			a.tools = []string{"refund_order", "mail"}
		},
		"turns of its own with when. It sent:\n  | user: Refund order-a": func(a *agent) { a.options = `"tool_choice": "none",` },
		"runs past the model's script, which has 3 turn(s)":              func(a *agent) { a.expect("refund", "ticket mail", "Done.") },
		"has no messages": func(a *agent) { a.conversation = nil },
		"is not JSON":     func(a *agent) { a.options = "," },
		"larger than 16":  func(a *agent) { a.post("/responses", strings.Repeat(" ", 16<<20+1)) },
		"the agent loops: it asked for turn 1": func(a *agent) {
			for range 20 {
				a.ask()
			}
		},
	} {
		a := newAgent(t, clean)
		leave(a)
		if message := a.ask(); message.Exists() {
			t.Errorf("got %s; want a refusal for: %s", message, want)
		}
		a.marked(history.Error, want)
	}
}

func TestAnotherRouteIsNamed(t *testing.T) {
	status, answer := newAgent(t, clean).post("/embeddings", "{}")
	if status != http.StatusNotFound || !strings.Contains(answer.Get("error.message").Str, "no route for POST /v1/embeddings") {
		t.Errorf("got %d %s", status, answer)
	}
}

func TestAResponseGoesOnFromAnEarlierOne(t *testing.T) {
	a := newAgent(t, trial)
	const tools = `"tools": [{"name": "refund"}, {"name": "ticket"}, {"name": "mail"}]`
	_, first := a.post("/responses", `{"input": "Refund order-a.", `+tools+`}`)
	goOn := func(previous string) (int, gjson.Result) {
		return a.post("/responses", fmt.Sprintf(`{"previous_response_id": %q, "input": [{"type": "function_call_output", "call_id": %q}], %s}`,
			previous, first.Get("output.0.call_id").Str, tools))
	}
	if _, second := goOn(first.Get("id").Str); second.Get("output.#.name").Raw != `["ticket","mail"]` {
		t.Errorf("got %s", second)
	}
	if status, answer := goOn("resp_other"); status != http.StatusBadRequest {
		t.Errorf("an unknown response gave %d %s", status, answer)
	}
}
