package model

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses API.
type responses struct{}

func (responses) prefixes() (answer, call string) { return "resp_", "call_" }

func (responses) failure(status int, text string) string { return chat{}.failure(status, text) }

func (responses) overloadStatus() int { return chat{}.overloadStatus() }

func (responses) read(_ http.Header, body gjson.Result) question {
	choice := body.Get("tool_choice")
	q := question{
		model: body.Get("model").String(), stream: body.Get("stream").Bool(), oneCall: body.Get("parallel_tool_calls").Type == gjson.False,
		tools: textsOf(body.Get("tools.#.name")), noTools: choice.String() == "none", chosen: choice.Get("name").String(),
		previous: body.Get("previous_response_id").String(), stores: body.Get("store").Type != gjson.False,
		input: itemsOf(body.Get("input")), conversation: cmp.Or(body.Get("conversation.id").Str, body.Get("conversation").Str),
	}
	if instructions := body.Get("instructions").String(); instructions != "" {
		q.messages = append(q.messages, message{from: user, text: instructions})
	}
	return q
}

type response struct {
	ID         string             `json:"id"`
	Object     string             `json:"object"`
	Created    int64              `json:"created_at"`
	Model      string             `json:"model"`
	Status     string             `json:"status"`
	Output     []outputItem       `json:"output"`
	Parallel   bool               `json:"parallel_tool_calls"`
	Choice     string             `json:"tool_choice"`
	Tools      [0]string          `json:"tools"`
	Usage      *responseUsage     `json:"usage"`
	Incomplete *incompleteDetails `json:"incomplete_details"`
}

type incompleteDetails struct {
	Reason string `json:"reason"`
}

type responseUsage struct {
	Input        int `json:"input_tokens"`
	Output       int `json:"output_tokens"`
	Total        int `json:"total_tokens"`
	InputDetails struct {
		Cached     int `json:"cached_tokens"`
		CacheWrite int `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
}

type outputItem struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Status    string       `json:"status"`
	Role      speaker      `json:"role,omitempty"`
	Content   []outputText `json:"content,omitzero"`
	CallID    string       `json:"call_id,omitempty"`
	Name      string       `json:"name,omitempty"`
	Arguments *string      `json:"arguments,omitempty"`
}

type outputText struct {
	Type        string    `json:"type"`
	Text        string    `json:"text"`
	Annotations [0]string `json:"annotations"`
}

func responseOf(a answer) response {
	r := response{
		ID: a.id, Object: "response", Created: a.created, Model: a.model, Status: "completed", Parallel: true, Choice: "auto",
		Usage: &responseUsage{Input: 1, Output: 1, Total: 2},
	}
	if a.calls == nil {
		r.Output = []outputItem{{
			Type: "message", ID: "msg_" + strings.TrimPrefix(a.id, "resp_"), Status: "completed",
			Role: assistant, Content: []outputText{{Type: "output_text", Text: a.text}},
		}}
	}
	for _, call := range a.calls {
		r.Output = append(r.Output, outputItem{
			Type: "function_call", ID: "fc_" + strings.TrimPrefix(call.ID, "call_"), Status: "completed",
			CallID: call.ID, Name: call.Tool, Arguments: &call.Arguments,
		})
	}
	if a.cut {
		r.Status, r.Incomplete = "incomplete", &incompleteDetails{"max_output_tokens"}
		r.Output[len(r.Output)-1].Status = "incomplete"
	}
	return r
}

func (responses) whole(a answer) string { return encoded(responseOf(a)) }

type responseEvent struct {
	Type         string      `json:"type"`
	Sequence     int         `json:"sequence_number"`
	Response     *response   `json:"response,omitempty"`
	OutputIndex  *int        `json:"output_index,omitempty"`
	Item         *outputItem `json:"item,omitempty"`
	ItemID       string      `json:"item_id,omitempty"`
	ContentIndex *int        `json:"content_index,omitempty"`
	Part         *outputText `json:"part,omitempty"`
	Delta        *string     `json:"delta,omitempty"`
	Text         string      `json:"text,omitempty"`
	Logprobs     []string    `json:"logprobs,omitzero"`
	Name         string      `json:"name,omitempty"`
	Arguments    *string     `json:"arguments,omitempty"`
}

func (responses) stream(a answer) []string {
	done := responseOf(a)
	begun := done
	begun.Status, begun.Output, begun.Usage, begun.Incomplete = "in_progress", []outputItem{}, nil, nil
	events := []responseEvent{{Type: "response.created", Response: &begun}, {Type: "response.in_progress", Response: &begun}}
	for i, item := range done.Output {
		for _, e := range itemEvents(item) {
			e.OutputIndex = &i
			if e.Item == nil {
				e.ItemID = item.ID
			}
			events = append(events, e)
		}
	}
	var texts []string
	for i, e := range append(events, responseEvent{Type: "response." + done.Status, Response: &done}) {
		e.Sequence = i
		texts = append(texts, event(e.Type, e))
	}
	return texts
}

type responseError struct {
	Type     string  `json:"type"`
	Sequence int     `json:"sequence_number"`
	Code     string  `json:"code"`
	Message  string  `json:"message"`
	Param    *string `json:"param"`
}

func (r responses) interrupted(a answer) []string {
	const begun = 4 // two events about the response, and the first two of an item
	return append(r.stream(a)[:begun], event("error", responseError{Type: "error", Sequence: begun, Code: "server_error", Message: overloaded}))
}

func itemEvents(item outputItem) []responseEvent {
	empty := item
	empty.Status = "in_progress"
	added, done := responseEvent{Type: "response.output_item.added", Item: &empty}, responseEvent{Type: "response.output_item.done", Item: &item}
	if item.Arguments != nil {
		empty.Arguments = new("")
		first, second := halves(*item.Arguments)
		return []responseEvent{
			added,
			{Type: "response.function_call_arguments.delta", Delta: &first},
			{Type: "response.function_call_arguments.delta", Delta: &second},
			{Type: "response.function_call_arguments.done", Name: item.Name, Arguments: item.Arguments},
			done,
		}
	}
	empty.Content = []outputText{}
	part, index := item.Content[0], new(0)
	first, second := halves(part.Text)
	return []responseEvent{
		added,
		{Type: "response.content_part.added", ContentIndex: index, Part: &outputText{Type: part.Type}},
		{Type: "response.output_text.delta", ContentIndex: index, Delta: &first, Logprobs: []string{}},
		{Type: "response.output_text.delta", ContentIndex: index, Delta: &second, Logprobs: []string{}},
		{Type: "response.output_text.done", ContentIndex: index, Text: part.Text, Logprobs: []string{}},
		{Type: "response.content_part.done", ContentIndex: index, Part: &part},
		done,
	}
}
