package model

import (
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
)

// chat is OpenAI's chat completions.
type chat struct{}

func (chat) prefixes() (answer, call string) { return "chatcmpl-", "call_" }

func (chat) overloadStatus() int { return http.StatusServiceUnavailable }

func (chat) read(_ http.Header, body gjson.Result) question {
	choice := body.Get("tool_choice")
	q := question{
		model: body.Get("model").String(), stream: body.Get("stream").Bool(), oneCall: body.Get("parallel_tool_calls").Type == gjson.False,
		tools: textsOf(body.Get("tools.#.function.name")), noTools: choice.String() == "none", chosen: choice.Get("function.name").String(),
	}
	for _, sent := range body.Get("messages").Array() {
		m := message{from: speakerOf(sent.Get("role")), text: textOf(sent.Get("content")), answers: sent.Get("tool_call_id").String()}
		for _, call := range sent.Get("tool_calls").Array() {
			m.calls = append(m.calls, history.ToolCall{
				ID: call.Get("id").String(), Tool: call.Get("function.name").String(), Arguments: call.Get("function.arguments").String(),
			})
		}
		q.messages = append(q.messages, m)
	}
	return q
}

type completion struct {
	ID      string       `json:"id"`
	Object  string       `json:"object"`
	Created int64        `json:"created"`
	Model   string       `json:"model"`
	Choices []chatChoice `json:"choices"`
	Usage   *chatUsage   `json:"usage,omitempty"`
}

type chatChoice struct {
	Index        int          `json:"index"`
	Message      *chatMessage `json:"message,omitempty"`
	Delta        *chatMessage `json:"delta,omitempty"`
	FinishReason *string      `json:"finish_reason"`
}

type chatMessage struct {
	Role      speaker    `json:"role,omitempty"`
	Content   *string    `json:"content"`
	ToolCalls []chatCall `json:"tool_calls,omitempty"`
}

type chatCall struct {
	Index    *int         `json:"index,omitempty"`
	ID       string       `json:"id,omitempty"`
	Type     string       `json:"type,omitempty"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments"`
}

type chatUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

func finishReason(a answer) *string {
	switch {
	case a.cut:
		return new("length")
	case a.calls != nil:
		return new("tool_calls")
	}
	return new("stop")
}

func (chat) whole(a answer) string {
	m := chatMessage{Role: assistant}
	if a.calls == nil {
		m.Content = &a.text
	}
	for _, call := range a.calls {
		m.ToolCalls = append(m.ToolCalls, chatCall{ID: call.ID, Type: "function", Function: chatFunction{call.Tool, call.Arguments}})
	}
	return encoded(completion{a.id, "chat.completion", a.created, a.model, []chatChoice{{Message: &m, FinishReason: finishReason(a)}}, &chatUsage{1, 1, 2}})
}

func (chat) stream(a answer) []string {
	chunk := func(choice chatChoice, usage *chatUsage) string {
		return event("", completion{a.id, "chat.completion.chunk", a.created, a.model, []chatChoice{choice}, usage})
	}
	delta := func(m chatMessage) string { return chunk(chatChoice{Delta: &m}, nil) }
	events := []string{delta(chatMessage{Role: assistant})}
	if first, second := halves(a.text); a.calls == nil {
		events = append(events, delta(chatMessage{Content: &first}), delta(chatMessage{Content: &second}))
	}
	for i, call := range a.calls {
		first, second := halves(call.Arguments)
		for _, piece := range []chatCall{
			{&i, call.ID, "function", chatFunction{Name: call.Tool}},
			{Index: &i, Function: chatFunction{Arguments: first}},
			{Index: &i, Function: chatFunction{Arguments: second}},
		} {
			events = append(events, delta(chatMessage{ToolCalls: []chatCall{piece}}))
		}
	}
	return append(events, chunk(chatChoice{Delta: &chatMessage{}, FinishReason: finishReason(a)}, &chatUsage{1, 1, 2}), "data: [DONE]\n\n")
}

func (c chat) interrupted(a answer) []string {
	const begun = 2 // the role, and a call's name or half of a text
	return append(c.stream(a)[:begun], "data: "+c.failure(c.overloadStatus(), overloaded)+"\n\n")
}

func (chat) failure(status int, text string) string {
	var body struct {
		Error struct {
			Message string  `json:"message"`
			Type    string  `json:"type"`
			Param   *string `json:"param"`
			Code    *string `json:"code"`
		} `json:"error"`
	}
	body.Error.Message, body.Error.Type = text, "invalid_request_error"
	switch {
	case status == http.StatusTooManyRequests:
		body.Error.Type, body.Error.Code = "requests", new("rate_limit_exceeded")
	case status >= http.StatusInternalServerError:
		body.Error.Type = "server_error"
	}
	return encoded(body)
}
