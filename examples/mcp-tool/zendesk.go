package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// zendesk remembers an idempotency key for two hours.
type zendesk struct{ url, token string }

type outcome struct {
	State  string `json:"state" jsonschema:"confirmed, or rejected if the ticket was first asked for with other words"`
	Ticket int64  `json:"ticket,omitempty"`
}

type envelope struct {
	Ticket struct {
		ID      int64 `json:"id,omitempty"`
		Comment struct {
			Body string `json:"body"`
		} `json:"comment"`
	} `json:"ticket"`
	Error string `json:"error,omitempty"`
}

// createTicket words its errors for the model, which must not take them to mean that no ticket exists.
func (z zendesk) createTicket(ctx context.Context, key, text string) (outcome, error) {
	var ticket envelope
	ticket.Ticket.Comment.Body = text
	answer, err := z.post(ctx, key, ticket)
	switch {
	case err != nil:
		return outcome{}, fmt.Errorf("the ticket may or may not exist: %w", err)
	case answer.Error == "IdempotentRequestError":
		return outcome{State: "rejected"}, nil
	case answer.Ticket.ID == 0:
		return outcome{}, fmt.Errorf("the ticket may or may not exist: Zendesk answered %q", answer.Error)
	default:
		return outcome{State: "confirmed", Ticket: answer.Ticket.ID}, nil
	}
}

func (z zendesk) post(ctx context.Context, key string, ticket envelope) (answer envelope, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	body, err := json.Marshal(ticket)
	if err != nil {
		return answer, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, z.url+"/api/v2/tickets", bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	req.Header.Set("Authorization", "Bearer "+z.token)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", key)

	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return answer, err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&answer)
	return answer, err
}
