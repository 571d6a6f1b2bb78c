package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

const tools = `[{"type": "function", "function": {"name": "refund"}}, {"type": "function", "function": {"name": "ticket"}}]`

type message struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []toolCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func ask(ctx context.Context, conversation []message) (message, error) {
	messages, err := json.Marshal(conversation)
	if err != nil {
		return message{}, err
	}
	status, body := post(ctx, os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "", fmt.Appendf(nil, `{"messages": %s, "tools": %s}`, messages, tools))
	var completion struct{ Choices [1]struct{ Message message } }
	if status != http.StatusOK {
		return message{}, fmt.Errorf("the model gave HTTP %d", status)
	}
	err = json.Unmarshal(body, &completion)
	return completion.Choices[0].Message, err
}

// write sends a call's arguments to the route of its tool.
func write(ctx context.Context, call toolCall, key string) state {
	switch status, _ := post(ctx, os.Getenv("DRILL_URL")+"/"+call.Function.Name+"s", key, []byte(call.Function.Arguments)); status {
	case http.StatusCreated:
		return confirmed
	case http.StatusUnprocessableEntity:
		return rejected
	case http.StatusPaymentRequired, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return refused
	}
	return unknown
}

// post returns the status 0 if no whole answer came.
func post(ctx context.Context, url, key string, body []byte) (status int, answer []byte) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(response.Body); err != nil {
		return 0, nil
	}
	return response.StatusCode, answer
}
