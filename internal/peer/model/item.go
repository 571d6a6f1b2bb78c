package model

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/retrydrill/retrydrill/internal/history"
)

// item is a message, a call or a result in OpenAI's Responses and Conversations APIs. It is kept as the JSON that it came in.
type item struct{ gjson.Result }

func itemsOf(list gjson.Result) (items []item) {
	for _, sent := range list.Array() {
		if sent.Type == gjson.String {
			sent = gjson.Parse(`{"role":"user","content":` + sent.Raw + `}`)
		}
		if sent.IsObject() {
			items = append(items, item{sent})
		}
	}
	return items
}

func (i item) id() string   { return i.Get("id").Str }
func (i item) kind() string { return i.Get("type").Str }

// isReference reports whether it stands for a stored item. A reference may leave its type out.
func (i item) isReference() bool {
	return i.kind() == "item_reference" || (i.kind() == "" && i.id() != "" && !i.Get("role").Exists())
}

// message returns false for an item that means nothing to the script, such as reasoning.
func (i item) message() (message, bool) {
	callID := i.Get("call_id").String()
	switch i.kind() {
	case "function_call":
		call := history.ToolCall{ID: callID, Tool: i.Get("name").String(), Arguments: i.Get("arguments").String()}
		return message{from: assistant, calls: []history.ToolCall{call}}, true
	case "function_call_output":
		return message{from: tool, text: textOf(i.Get("output")), answers: callID}, true
	}
	return message{from: speakerOf(i.Get("role")), text: textOf(i.Get("content"))}, i.Get("role").Exists()
}

type inputText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// listed returns the item as a conversation lists it: with an id, a type and a status, and with a message's text as a part.
func (i item) listed(newID func(prefix string) string) item {
	fields := map[string]json.RawMessage{"type": json.RawMessage(`"message"`), "status": json.RawMessage(`"completed"`)}
	for name, value := range i.ForEach {
		if value.Type != gjson.Null {
			fields[name.Str] = json.RawMessage(value.Raw)
		}
	}
	if i.id() == "" {
		prefix := "msg_"
		if i.Get("call_id").Exists() {
			prefix = "fc_"
		}
		fields["id"] = json.RawMessage(encoded(newID(prefix)))
	}
	switch content := i.Get("content"); {
	case content.Type != gjson.String:
	case speakerOf(i.Get("role")) == assistant:
		fields["content"] = json.RawMessage(encoded([]outputText{{Type: "output_text", Text: content.Str}}))
	default:
		fields["content"] = json.RawMessage(encoded([]inputText{{"input_text", content.Str}}))
	}
	return item{gjson.Parse(encoded(fields))}
}
