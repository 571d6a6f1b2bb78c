// Package provider speaks to the destinations with plain net/http. It never retries.
package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

var client = &http.Client{Timeout: timeout()}

func timeout() time.Duration {
	if defect.Is("no-timeout") {
		return 0
	}
	return 2 * time.Second
}

// Write is a request that makes an effect, with what its provider documents about repeating it.
type Write struct {
	// KeyLife is how long the provider keeps a key; zero if it has none.
	KeyLife time.Duration
	// KeepsDeclines says that a declined key stays declined, so that no other attempt under it can commit.
	KeepsDeclines bool
	// Find returns the id of the effect, or "" if there is none. It is nil if the provider has no look-up.
	Find func() (string, error)
	// Shared says that an object which Find gives is as good as a new one: get-or-create.
	Shared bool

	url, contentType string
	header           map[string]string
	body             func(key string) []byte
	keyInBody        bool
}

// Answer is what came back. Its Status is zero if nothing whole did.
type Answer struct {
	Status     int
	Receipt    string
	RetryAfter time.Duration
	Evidence   string
	// Unsent is set if no connection was made.
	Unsent bool
}

// Refused reports whether the provider turned the request down for good.
func (a Answer) Refused() bool {
	return a.Status/100 == 4 && a.Status != http.StatusConflict && a.Status != http.StatusTooManyRequests
}

// Send makes one attempt. An empty key is left out.
func (w Write) Send(key string) Answer {
	request, err := http.NewRequest(http.MethodPost, w.url, bytes.NewReader(w.body(key)))
	if err != nil {
		return Answer{Evidence: err.Error()}
	}
	request.Header.Set("Content-Type", w.contentType)
	for name, value := range w.header {
		request.Header.Set(name, value)
	}
	switch {
	case key == "" || w.keyInBody:
	case defect.Is("key-in-wrong-header"):
		request.Header.Set("X-Idempotency-Key", key)
	default:
		request.Header.Set("Idempotency-Key", key)
	}
	response, body, err := exchange(request)
	if err != nil {
		failure, ok := errors.AsType[*net.OpError](err)
		return Answer{Evidence: err.Error(), Unsent: ok && failure.Op == "dial"}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // absent is no wait
	answer := Answer{Status: response.StatusCode, RetryAfter: time.Duration(seconds) * time.Second, Evidence: response.Status}
	if answer.Status/100 == 2 {
		answer.Receipt = receiptIn(body)
	}
	return answer
}

func receiptIn(body []byte) string {
	var made struct {
		ID, MessageID string
		Messages      []struct{ ID string }
		Ticket        struct{ ID json.Number }
	}
	if json.Unmarshal(body, &made) != nil {
		return ""
	}
	if len(made.Messages) > 0 {
		return made.Messages[0].ID
	}
	return cmp.Or(made.ID, made.MessageID, made.Ticket.ID.String())
}

func exchange(request *http.Request) (*http.Response, []byte, error) {
	request.Header.Set("Authorization", "Bearer "+os.Getenv("DRILL_API_KEY"))
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	if defect.Is("body-read-once") {
		body := make([]byte, 1<<16)
		n, _ := response.Body.Read(body)
		return response, body[:n], nil
	}
	body, err := io.ReadAll(response.Body)
	return response, body, err
}

func get[T any](url string) (page T, err error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return page, err
	}
	response, body, err := exchange(request)
	if err != nil {
		return page, err
	}
	if response.StatusCode != http.StatusOK {
		return page, fmt.Errorf("look-up: %s", response.Status)
	}
	return page, json.Unmarshal(body, &page)
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}
