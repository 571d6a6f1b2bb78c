package model_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer/model"
)

const prompt = `{"role": "user", "content": "Refund order-a."}`

// respond asks the Responses API. Options are further fields, each with a comma after it.
func (a *agent) respond(options, input string) gjson.Result {
	a.t.Helper()
	_, answer := a.post("/responses", fmt.Sprintf(`{%s"input": [%s], "tools": [{"name": "refund"}, {"name": "ticket"}, {"name": "mail"}]}`, options, input))
	return answer
}

func resultOf(answer gjson.Result) string {
	return fmt.Sprintf(`{"type": "function_call_output", "call_id": %s, "output": "ok"}`, answer.Get("output.0.call_id").Raw)
}

func (a *agent) get(path string) gjson.Result {
	a.t.Helper()
	_, text := a.send(http.MethodGet, path, "")
	return gjson.Parse(text)
}

func (a *agent) checkPaired() {
	a.t.Helper()
	for _, r := range a.record.Final().Requests {
		if r.Turn != nil && r.Turn.Unpaired != "" {
			a.t.Errorf("request %d has %s", r.N, r.Turn.Unpaired)
		}
	}
}

func TestAReferenceStandsForItsItem(t *testing.T) {
	for _, reference := range []string{`, {"type": "item_reference", "id": %s}`, `, {"id": %s}`} {
		a, task := newAgent(t, clean), taskFor(1, "order-a", 4001)
		task.Turns = append([]model.Turn{{Say: "On it."}}, task.Turns...)
		a.model.Brief(task)
		input := prompt + fmt.Sprintf(reference, a.respond("", prompt).Get("output.0.id").Raw)
		call := a.respond("", input)
		check(t, call, "output.#.name", `["refund"]`)
		input += fmt.Sprintf(reference, call.Get("output.0.id").Raw) + "," + resultOf(call)
		check(t, a.respond("", input), "output.#.name", `["ticket","mail"]`)
		a.checkPaired()
	}
}

func TestWhatIsNotStoredIsRefused(t *testing.T) {
	for want, ask := range map[string]func(*agent){
		"has no item": func(a *agent) {
			a.respond("", prompt+`, {"id": `+a.respond(`"store": false,`, prompt).Get("output.0.id").Raw+"}")
		},
		`has no conversation "conv_other"`:           func(a *agent) { a.respond(`"conversation": "conv_other",`, prompt) },
		"both previous_response_id and conversation": func(a *agent) { a.respond(`"conversation": "c", "previous_response_id": "r",`, prompt) },
	} {
		a := newAgent(t, clean)
		ask(a)
		a.marked(history.Error, want)
	}
}

func TestAConversationKeepsItsTurns(t *testing.T) {
	for _, option := range []string{`"conversation": %q,`, `"conversation": {"id": %q},`} {
		a := newAgent(t, clean)
		_, created := a.post("/conversations", `{"items": [`+prompt+`]}`)
		id := created.Get("id").Str
		in := fmt.Sprintf(option, id) + `"instructions": "Be brief.",`
		check(t, a.respond(in, resultOf(a.respond(in, ""))), "output.#.name", `["ticket","mail"]`)
		check(t, a.get("/conversations/"+id+"/items?order=asc"), "data.#.type", `["message","function_call","function_call_output","function_call","function_call"]`)
		a.checkPaired()
	}
}

func TestAConversationCanBeReadAndChanged(t *testing.T) {
	a := newAgent(t, clean)
	_, created := a.post("/conversations", "")
	path := "/conversations/" + created.Get("id").Str
	a.post(path, `{"metadata": {"case": "7"}}`)
	check(t, a.get(path), "metadata.case", `"7"`)

	_, added := a.post(path+"/items", `{"items": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}]}`)
	const page = "[data.#.content.0.text,has_more]"
	first := a.get(path + "/items?limit=2")
	check(t, first, page, `[["c","b"],true]`)
	check(t, a.get(path+"/items?after="+first.Get("last_id").Str), page, `[["a"],false]`)

	second := path + "/items/" + added.Get("data.1.id").Str
	check(t, a.get(second), "content.0.type", `"output_text"`)
	a.send(http.MethodDelete, second, "")
	check(t, a.get(path+"/items"), page, `[["c","a"],false]`)

	for _, row := range []struct {
		method, path, body string
		want               int
	}{
		{http.MethodGet, second, "", http.StatusNotFound},
		{http.MethodGet, path + "/items?limit=0", "", http.StatusBadRequest},
		{http.MethodPost, path + "/items", "{", http.StatusBadRequest},
		{http.MethodDelete, path, "", http.StatusOK},
		{http.MethodGet, path, "", http.StatusNotFound},
	} {
		if status, text := a.send(row.method, row.path, row.body); status != row.want {
			t.Errorf("%+v gave %d %s", row, status, text)
		}
	}
}
