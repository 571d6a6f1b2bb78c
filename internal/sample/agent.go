package sample

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

const tools = `[{"type": "function", "function": {"name": "charge", "parameters": {"type": "object"}}}]`

type message struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []toolCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// RunAgent lets a model decide on the payment, and prints a claim. That comes from the tool, not from the model's words.
func RunAgent(ctx context.Context, out io.Writer) error {
	if os.Getenv("OPENAI_BASE_URL") == "" || os.Getenv("STRIPE_API_BASE") == "" {
		return errors.New("this sample is meant to be run by \"retrydrill run\", with a model")
	}
	const mostTurns = 10
	outcome := claim{State: "unknown"}
	conversation := []message{{Role: "user", Content: fmt.Sprintf("Charge %s cents for order %s.", os.Getenv("DRILL_AMOUNT"), os.Getenv("DRILL_OP"))}}
	for range mostTurns {
		answer, err := ask(ctx, conversation)
		if err != nil || answer.Calls == nil {
			break
		}
		conversation = append(conversation, answer)
		for _, call := range answer.Calls {
			var arguments struct{ Amount json.Number }
			result := "The arguments cannot be read."
			if json.Unmarshal([]byte(call.Function.Arguments), &arguments) == nil {
				outcome = paySafely(ctx, arguments.Amount.String())
				result = outcome.State
			}
			conversation = append(conversation, message{Role: "tool", CallID: call.ID, Content: result})
		}
	}
	return json.NewEncoder(out).Encode(outcome)
}

func ask(ctx context.Context, conversation []message) (message, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	body, err := json.Marshal(struct {
		Model    string          `json:"model"`
		Messages []message       `json:"messages"`
		Tools    json.RawMessage `json:"tools"`
	}{"any", conversation, json.RawMessage(tools)})
	if err != nil {
		return message{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return message{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	var completion struct{ Choices []struct{ Message message } }
	if err := json.NewDecoder(response.Body).Decode(&completion); err != nil || len(completion.Choices) == 0 {
		return message{}, errors.Join(fmt.Errorf("the model gave HTTP %d and no choice", response.StatusCode), err)
	}
	return completion.Choices[0].Message, nil
}
