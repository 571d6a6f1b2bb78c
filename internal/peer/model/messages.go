package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
)

// messages is Anthropic's Messages API. In a thread, the server keeps the conversation and its tools.
type messages struct{}

func (messages) prefixes() (answer, call string) { return "msg_", "toolu_" }

// statusOverloaded is Anthropic's own HTTP status.
const statusOverloaded = 529

func (messages) overloadStatus() int { return statusOverloaded }

func (messages) read(header http.Header, body gjson.Result) question {
	choice := body.Get("tool_choice")
	q := question{
		model: body.Get("model").String(), stream: body.Get("stream").Bool(), oneCall: choice.Get("disable_parallel_tool_use").Bool(),
		tools: textsOf(body.Get("tools.#.name")), noTools: choice.Get("type").String() == "none", chosen: choice.Get("name").String(),
		previous: body.Get("thread.previous_message_id").String(), stores: body.Get("thread").IsObject(), keepsTools: true,
	}
	eagerByDefault := strings.Contains(strings.Join(header.Values("Anthropic-Beta"), ","), "fine-grained-tool-streaming")
	for _, offered := range body.Get("tools").Array() {
		if eager := offered.Get("eager_input_streaming").Type; eager == gjson.True || (eager != gjson.False && eagerByDefault) {
			q.eager = append(q.eager, offered.Get("name").String())
		}
	}
	if system := textOf(body.Get("system")); system != "" {
		q.messages = append(q.messages, message{from: user, text: system})
	}
	for _, sent := range body.Get("messages").Array() {
		content := sent.Get("content")
		m := message{from: speakerOf(sent.Get("role")), text: textOf(content)}
		results := content.Get(`#(type=="tool_result")#`).Array()
		for _, result := range results {
			q.messages = append(q.messages, message{from: tool, text: textOf(result.Get("content")), answers: result.Get("tool_use_id").String()})
		}
		for _, use := range content.Get(`#(type=="tool_use")#`).Array() {
			m.calls = append(m.calls, history.ToolCall{ID: use.Get("id").String(), Tool: use.Get("name").String(), Arguments: use.Get("input").String()})
		}
		if m.text != "" || len(results) == 0 {
			q.messages = append(q.messages, m)
		}
	}
	return q
}

type anthropicMessage struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	Role    speaker `json:"role"`
	Model   string  `json:"model"`
	Content []block `json:"content"`
	stop
	Usage anthropicUsage `json:"usage"`
}

type stop struct {
	Reason   *string `json:"stop_reason"`
	Sequence *string `json:"stop_sequence"`
}

type anthropicUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

// block is a part of a message's content, or a piece of one in a stream.
type block struct {
	Type        string          `json:"type"`
	Text        *string         `json:"text,omitempty"`
	ID          string          `json:"id,omitempty"`
	Name        string          `json:"name,omitempty"`
	Input       json.RawMessage `json:"input,omitempty"`
	PartialJSON *string         `json:"partial_json,omitempty"`
}

func messageOf(a answer) anthropicMessage {
	m := anthropicMessage{ID: a.id, Type: "message", Role: assistant, Model: a.model, stop: stop{Reason: new("tool_use")}, Usage: anthropicUsage{1, 1}}
	if a.calls == nil {
		m.Reason, m.Content = new("end_turn"), []block{{Type: "text", Text: &a.text}}
	}
	for i, call := range a.calls {
		input := call.Arguments
		if a.cutIn(i) {
			m.Reason, input = new("max_tokens"), completeFields(input)+"}"
		}
		m.Content = append(m.Content, block{Type: "tool_use", ID: call.ID, Name: call.Tool, Input: json.RawMessage(input)})
	}
	return m
}

// completeFields returns a JSON object that was cut off, up to the end of its last complete field.
// Anthropic holds each field back until it is complete.
func completeFields(cut string) string {
	for end := strings.LastIndex(cut, ","); end > 0; end = strings.LastIndex(cut[:end], ",") {
		if gjson.Valid(cut[:end] + "}") {
			return cut[:end]
		}
	}
	return "{"
}

func (messages) whole(a answer) string { return encoded(messageOf(a)) }

type messageEvent[Delta block | stop] struct {
	Type    string            `json:"type"`
	Message *anthropicMessage `json:"message,omitempty"`
	Index   *int              `json:"index,omitempty"`
	Block   *block            `json:"content_block,omitempty"`
	Delta   *Delta            `json:"delta,omitempty"`
	Usage   *anthropicUsage   `json:"usage,omitempty"`
}

func (e messageEvent[Delta]) String() string { return event(e.Type, e) }

func (messages) stream(a answer) []string {
	done := messageOf(a)
	begun := done
	begun.Content, begun.stop = []block{}, stop{}
	events := []string{messageEvent[block]{Type: "message_start", Message: &begun}.String()}
	for i, empty := range done.Content {
		var pieces []block
		if a.calls == nil {
			first, second := halves(a.text)
			empty.Text, pieces = new(""), []block{{Type: "text_delta", Text: &first}, {Type: "text_delta", Text: &second}}
		} else {
			arguments := a.calls[i].Arguments
			if a.cutIn(i) && !a.eager {
				arguments = completeFields(arguments)
			}
			first, second := halves(arguments)
			empty.Input = json.RawMessage("{}")
			pieces = []block{{Type: "input_json_delta", PartialJSON: &first}, {Type: "input_json_delta", PartialJSON: &second}}
		}
		events = append(events, messageEvent[block]{Type: "content_block_start", Index: &i, Block: &empty}.String())
		for _, piece := range pieces {
			events = append(events, messageEvent[block]{Type: "content_block_delta", Index: &i, Delta: &piece}.String())
		}
		if !a.cutIn(i) {
			events = append(events, messageEvent[block]{Type: "content_block_stop", Index: &i}.String())
		}
	}
	events = append(events, messageEvent[stop]{Type: "message_delta", Delta: &done.stop, Usage: &done.Usage}.String())
	return append(events, messageEvent[stop]{Type: "message_stop"}.String())
}

func (m messages) interrupted(a answer) []string {
	const begun = 3 // the starts of the message and of a block, and half of that block
	return append(m.stream(a)[:begun], event("error", json.RawMessage(m.failure(statusOverloaded, overloaded))))
}

func (messages) failure(status int, text string) string {
	var body struct {
		Type  string `json:"type"`
		Error struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"error"`
	}
	types := map[int]string{
		http.StatusTooManyRequests: "rate_limit_error", http.StatusInternalServerError: "api_error", statusOverloaded: "overloaded_error",
	}
	body.Type, body.Error.Type, body.Error.Message = "error", cmp.Or(types[status], "invalid_request_error"), text
	return encoded(body)
}
