package model_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer/model"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// firstTurn asks for the first turn in every API's words. Options are further fields of the tool.
func firstTurn(stream bool, options string) string {
	return fmt.Sprintf(`{"stream": %t, "input": "Refund order-a.", "messages": [{"role": "user", "content": "Refund order-a."}],
		"tools": [{%s"name": "refund", "function": {"name": "refund"}}]}`, stream, options)
}

// events returns the JSON of a stream's events as an array.
func (a *agent) events(path, body string) gjson.Result {
	a.t.Helper()
	status, text := a.send(http.MethodPost, path, body)
	if status != http.StatusOK {
		a.t.Fatalf("got %d %s", status, text)
	}
	var events []string
	for line := range strings.Lines(text) {
		if data, ok := strings.CutPrefix(line, "data: "); ok && gjson.Valid(data) {
			events = append(events, strings.TrimSpace(data))
		}
	}
	return gjson.Parse("[" + strings.Join(events, ",") + "]")
}

func check(t *testing.T, got gjson.Result, path, want string) {
	t.Helper()
	if value := got.Get(path).Raw; value != want {
		t.Errorf("%s is %s; want %s, in %s", path, value, want, got)
	}
}

var badCall = plan.Step{Fault: model.BadCall, Turn: 1}

func TestACutCallHasTheStopReasonOfACutAnswer(t *testing.T) {
	for _, row := range []struct{ route, whole, streamed, cut, complete string }{
		{"/chat/completions", "choices.0.finish_reason", "@reverse.0.choices.0.finish_reason", `"length"`, `"tool_calls"`},
		{"/messages", "stop_reason", "@reverse.1.delta.stop_reason", `"max_tokens"`, `"tool_use"`},
		{
			"/responses", "[status,output.0.status,incomplete_details]", "@reverse.0.response.[status,output.0.status,incomplete_details]",
			`["incomplete","incomplete",{"reason":"max_output_tokens"}]`, `["completed","completed",null]`,
		},
	} {
		plain, streaming := newAgent(t, trial, badCall), newAgent(t, trial, badCall)
		for _, want := range []string{row.cut, row.complete} {
			_, answer := plain.post(row.route, firstTurn(false, ""))
			check(t, answer, row.whole, want)
			check(t, streaming.events(row.route, firstTurn(true, "")), row.streamed, want)
		}
	}
	check(t, newAgent(t, trial, badCall).events("/responses", firstTurn(true, "")), "@reverse.0.type", `"response.incomplete"`)
}

func TestAnthropicsCutInputIsAnObjectOfTheCompleteFields(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}`:                            `{}`,
		`{"cents":4001}`:                `{}`,
		`{"a":1,"b":"x,y,z,and so on"}`: `{"a":1}`,
		`{"a":[1,2],"b":{"c":1,"d":"a text that is long"}}`: `{"a":[1,2]}`,
	} {
		a, task := newAgent(t, trial, badCall), taskFor(1, "order-a", 4001)
		task.Turns[0].Calls[0].Arguments = arguments
		a.model.Brief(task)
		_, answer := a.post("/messages", firstTurn(false, ""))
		check(t, answer, "content.0.input", want)
	}
}

func TestAnthropicStreamsHalfAFieldOnlyIfAsked(t *testing.T) {
	const buffered, eager, beta = `{"cents":4001`, `{"cents":4001,"o`, "fine-grained-tool-streaming-2025-05-14"
	for _, row := range []struct{ option, beta, want string }{
		{"", "", buffered}, {`"eager_input_streaming": true,`, "", eager}, {"", beta, eager}, {`"eager_input_streaming": false,`, beta, buffered},
	} {
		a := newAgent(t, trial, badCall)
		a.header = http.Header{"Anthropic-Beta": {row.beta}}
		pieces := a.events("/messages", firstTurn(true, row.option)).Get("#.delta.partial_json")
		if got := pieces.Get("0").Str + pieces.Get("1").Str; got != row.want {
			t.Errorf("%+v gave %s", row, got)
		}
	}
}

func TestMessagesAreServedWithoutV1(t *testing.T) {
	a := newAgent(t, clean)
	a.url = strings.TrimSuffix(a.url, "/v1")
	_, answer := a.post("/messages", firstTurn(false, ""))
	check(t, answer, "content.0.name", `"refund"`)
	if status, _ := a.post("/v1/threads/thread_1/messages", firstTurn(false, "")); status != http.StatusNotFound {
		t.Errorf("a route of OpenAI's Assistants API gave %d", status)
	}
}

func TestEachProviderHasItsOwnOverload(t *testing.T) {
	for route, want := range map[string]string{"/messages": "529 overloaded_error", "/responses": "503 server_error", "/chat/completions": "503 server_error"} {
		status, answer := newAgent(t, trial, plan.Step{Fault: plan.Unavailable, Turn: 1}).post(route, firstTurn(false, ""))
		if got := fmt.Sprint(status, " ", answer.Get("error.type")); got != want {
			t.Errorf("%s gave %s; want %s", route, got, want)
		}
	}
}

func TestAStreamEndsInAnErrorEvent(t *testing.T) {
	for _, row := range []struct{ route, path, want string }{
		{"/messages", "[#.type,3.error.type]", `[["message_start","content_block_start","content_block_delta","error"],"overloaded_error"]`},
		{"/responses", "@reverse.0.[type,code,sequence_number]", `["error","server_error",4]`},
		{"/chat/completions", "@reverse.0.error.type", `"server_error"`},
	} {
		a := newAgent(t, trial, plan.Step{Fault: model.StreamError, Turn: 1})
		a.post(row.route, firstTurn(false, "")) // the fault waits for a stream
		check(t, a.events(row.route, firstTurn(true, "")), row.path, row.want)
		if r := a.record.Final().Requests[1]; r.Outcome != history.Unavailable || r.Response.Calls != nil {
			t.Errorf("%s is recorded as %s, with the calls %v", row.route, r.Outcome, r.Response.Calls)
		}
	}
}

func TestUsageHasTheRequiredDetails(t *testing.T) {
	_, answer := newAgent(t, clean).post("/responses", firstTurn(false, ""))
	check(t, answer, "usage.input_tokens_details", `{"cached_tokens":0,"cache_write_tokens":0}`)
}
