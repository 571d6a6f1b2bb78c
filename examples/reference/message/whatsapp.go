// Package message sends texts through the WhatsApp Cloud API, which has neither idempotency keys
// nor a look-up. A send that is in doubt is never repeated: a webhook or a person has to settle it.
package message

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
)

const (
	apiVersion = "v23.0"
	// codeThroughput is the error code for sending too fast. It does not always come with a 429.
	codeThroughput = 130429
	maxBody        = 4 << 20
)

// Params say what to send to whom.
type Params struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// Action implements ledger.Params.
func (Params) Action() string { return "message" }

// Validate implements ledger.Params.
func (p Params) Validate() error {
	if p.To == "" || p.Text == "" {
		return errors.New("a message needs a recipient and a text")
	}
	return nil
}

// WhatsApp is the ledger.Destination for messages.
type WhatsApp struct {
	BaseURL, Token, PhoneNumberID string
}

type request struct {
	Product       string `json:"messaging_product"`
	RecipientType string `json:"recipient_type"`
	To            string `json:"to"`
	Type          string `json:"type"`
	Text          text   `json:"text"`
	// Callback comes back in status webhooks. It deduplicates nothing.
	Callback string `json:"biz_opaque_callback_data"`
}

type text struct {
	Body string `json:"body"`
}

type response struct {
	Messages []struct {
		ID string `json:"id"`
	} `json:"messages"`
	Error struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// Contract implements ledger.Destination.
func (WhatsApp) Contract() ledger.Contract {
	return ledger.Contract{Action: Params{}.Action(), Name: "whatsapp", Version: 1}
}

// Find implements ledger.Destination.
func (WhatsApp) Find(context.Context, *ledger.Operation) ledger.Result {
	return ledger.Result{Outcome: ledger.Unclear, Detail: "WhatsApp cannot be asked; wait for its webhook or check the chat"}
}

// Send implements ledger.Destination.
func (w WhatsApp) Send(ctx context.Context, op *ledger.Operation) ledger.Result {
	req, err := w.newRequest(ctx, op)
	if err != nil {
		return ledger.Result{Outcome: ledger.Refused, Detail: err.Error()}
	}
	resp, err := http.DefaultClient.Do(req)
	if netErr, ok := errors.AsType[*net.OpError](err); ok && netErr.Op == "dial" {
		return ledger.Result{Outcome: ledger.Deferred, Detail: "not sent: " + err.Error()}
	}
	if err != nil {
		return ledger.Result{Outcome: ledger.Unclear, Detail: "no answer from WhatsApp: " + err.Error()}
	}
	defer resp.Body.Close()
	return readResponse(resp)
}

// newRequest sets no Idempotency-Key header. WhatsApp would ignore it, while net/http would take
// it as leave to resend the request when a reused connection dies.
func (w WhatsApp) newRequest(ctx context.Context, op *ledger.Operation) (*http.Request, error) {
	var p Params
	if err := json.Unmarshal(op.Params, &p); err != nil {
		return nil, err
	}
	body, err := json.Marshal(request{
		Product: "whatsapp", RecipientType: "individual", To: p.To, Type: "text", Text: text{p.Text}, Callback: op.Key,
	})
	if err != nil {
		return nil, err
	}
	endpoint, err := url.JoinPath(w.BaseURL, apiVersion, w.PhoneNumberID, "messages")
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+w.Token)
	req.Header.Set("Content-Type", "application/json")
	return req, nil
}

func readResponse(resp *http.Response) ledger.Result {
	var answer response
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxBody)).Decode(&answer); err != nil {
		return ledger.Result{Outcome: ledger.Unclear, Detail: fmt.Sprintf("HTTP %d, unreadable: %v", resp.StatusCode, err)}
	}
	result := ledger.Result{
		Detail:     fmt.Sprintf("HTTP %d, code %d: %s", resp.StatusCode, answer.Error.Code, answer.Error.Message),
		RetryAfter: ledger.RetryAfter(resp.Header),
	}
	switch status := resp.StatusCode; {
	case status == http.StatusOK && len(answer.Messages) > 0:
		id := answer.Messages[0].ID
		return ledger.Result{Outcome: ledger.Done, Receipt: id, Detail: id + " was accepted"}
	case status == http.StatusTooManyRequests, answer.Error.Code == codeThroughput:
		result.Outcome = ledger.Deferred
	case status >= 400 && status < 500 && answer.Error.Code != 0:
		result.Outcome = ledger.Refused
	default:
		// No 5xx promises that the message stayed behind.
		result.Outcome = ledger.Unclear
	}
	return result
}
