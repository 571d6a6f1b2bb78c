package model

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Whatever a request holds, it is refused or gets an answer that is JSON.
func FuzzRequest(f *testing.F) {
	f.Add(`{"tools": [{"name": "a", "function": {"name": "a"}}], "input": "x", "messages": [{"role": "user", "content": [{"text": "x"}]}]}`)
	f.Add(`{"messages": [{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "a", "arguments": "{}"}}]}, {"tool_call_id": "1"}]}`)
	f.Add(`{"messages": [{"content": [{"type": "tool_use", "input": 3}, {"type": "tool_result"}]}], "input": [{"type": "function_call"}, 7]}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, served := range []api{chat{}, responses{}, messages{}} {
			p := New(Options{Record: history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })})
			p.Brief(Task{Subject: Subject{Operation: 1}, Turns: []Turn{{Calls: []history.ToolCall{{Tool: "a", Arguments: `{"é":1}`}}}, {Say: "b"}}})
			x := &exchange{peer: p, api: served}
			if x.read(nil, body, nil) != nil {
				continue
			}
			a := x.compose(BadCall)
			p.store.keep(&x.question, a)
			if whole := served.whole(a); !json.Valid([]byte(whole)) || len(served.stream(a)) == 0 || len(served.interrupted(a)) == 0 {
				t.Errorf("%T answered %q", served, whole)
			}
		}
	})
}

func FuzzReordered(f *testing.F) {
	f.Add(`{"a":[{"b":1,"c":"}"},2],"d\"":{},"e":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		var before, after map[string]any // of any shape
		if json.Unmarshal([]byte(text), &before) != nil {
			return
		}
		reordered := Reordered(encoded(before))
		if err := json.Unmarshal([]byte(reordered), &after); err != nil || !reflect.DeepEqual(before, after) {
			t.Errorf("%s became %s", encoded(before), reordered)
		}
	})
}
