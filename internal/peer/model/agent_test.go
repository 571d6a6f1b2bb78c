package model_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer/model"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// taskFor scripts a refund, then a ticket and a mail at once, then a text.
func taskFor(operation int, id string, amount int) model.Task {
	call := func(tool string) history.ToolCall {
		return history.ToolCall{Tool: tool, Arguments: fmt.Sprintf(`{"cents":%d,"order":%q}`, amount, id)}
	}
	return model.Task{
		Subject: model.Subject{Operation: operation}, Names: []string{id, "tenant-1"}, Params: history.Params{Amount: amount},
		Turns: []model.Turn{{Calls: []history.ToolCall{call("refund")}}, {Calls: []history.ToolCall{call("ticket"), call("mail")}}, {Say: "Done."}},
	}
}

// agent speaks chat completions to a model that has been told of the operation order-a.
type agent struct {
	t      *testing.T
	model  *model.Peer
	record *history.Recorder
	url    string
	header http.Header
	tools  []string
	// options is further fields of a request, each with a comma after it.
	options      string
	conversation []string
}

func newAgent(t *testing.T, options model.Options, armed ...plan.Step) *agent {
	options.Record = history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })
	gates := gate.New(t.Context(), options.Record, redact.New(), 30, gate.Statements{})
	for _, step := range armed {
		gates.Arm(step)
	}
	a := &agent{t: t, model: model.New(options), record: options.Record, tools: []string{"refund", "ticket", "mail"}}
	env, err := a.model.Listen("a", gates)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.model.Close)
	a.url = env["OPENAI_BASE_URL"]
	a.model.Brief(taskFor(1, "order-a", 4001))
	a.tell("Refund order-a of tenant-1.")
	return a
}

func (a *agent) tell(text string) {
	a.conversation = append(a.conversation, fmt.Sprintf(`{"role": "user", "content": %q}`, text))
}

func (a *agent) post(path, body string) (status int, answer gjson.Result) {
	a.t.Helper()
	status, text := a.send(http.MethodPost, path, body)
	return status, gjson.Parse(text)
}

func (a *agent) send(method, path, body string) (status int, answer string) {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.url+path, strings.NewReader(body))
	if err != nil {
		a.t.Fatal(err)
	}
	maps.Copy(request.Header, a.header)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		a.t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		a.t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

// ask returns the model's message, and leaves the conversation as it is.
func (a *agent) ask() gjson.Result {
	a.t.Helper()
	var tools []string
	for _, name := range a.tools {
		tools = append(tools, fmt.Sprintf(`{"function": {"name": %q}}`, name))
	}
	_, answer := a.post("/chat/completions",
		fmt.Sprintf(`{%s"tools": [%s], "messages": [%s]}`, a.options, strings.Join(tools, ","), strings.Join(a.conversation, ",")))
	return answer.Get("choices.0.message")
}

// turn asks, gives each call a result, and returns the model's message.
func (a *agent) turn() gjson.Result {
	a.t.Helper()
	message := a.ask()
	a.conversation = append(a.conversation, message.Raw)
	for _, id := range message.Get("tool_calls.#.id").Array() {
		a.conversation = append(a.conversation, fmt.Sprintf(`{"role": "tool", "tool_call_id": %s, "content": "ok"}`, id.Raw))
	}
	return message
}

// expect takes a turn for each answer, which is a text or the names of tools.
func (a *agent) expect(answers ...string) {
	a.t.Helper()
	for _, want := range answers {
		message := a.turn()
		got := message.Get("content").String()
		for _, name := range message.Get("tool_calls.#.function.name").Array() {
			got = strings.TrimSpace(got + " " + name.String())
		}
		if got != want {
			a.t.Fatalf("the model answered %q; want %q", got, want)
		}
	}
}

func (a *agent) marked(kind history.MarkKind, want string) {
	a.t.Helper()
	texts := history.Ask(a.record, func(h *history.History) (texts string) {
		for _, m := range h.Marks {
			if m.Kind == kind {
				texts += m.Text
			}
		}
		return texts
	})
	if !strings.Contains(texts, want) {
		a.t.Errorf("the marks of kind %s say %q; want %q in them", kind, texts, want)
	}
}

func argumentsOf(message gjson.Result) string {
	return message.Get("tool_calls.0.function.arguments").String()
}
