// Package sample has the integrations that "retrydrill demo" and a new config run.
// Each pays once for the operation in its environment, and keeps no state.
package sample

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

type claim struct {
	State   string `json:"state"`
	Receipt string `json:"receipt,omitempty"`
}

type payment struct {
	ID       string            `json:"id"`
	Amount   int               `json:"amount"`
	Metadata map[string]string `json:"metadata"`
}

// Deliver pays, and prints a claim.
func Deliver(ctx context.Context, out io.Writer, safe bool) error {
	if os.Getenv("STRIPE_API_BASE") == "" {
		return errors.New("this sample is meant to be run by \"retrydrill run\"; STRIPE_API_BASE is not set")
	}
	if safe {
		return json.NewEncoder(out).Encode(paySafely(ctx, os.Getenv("DRILL_AMOUNT")))
	}
	return json.NewEncoder(out).Encode(payNaively(ctx))
}

// payNaively has the classic defect: a key that is made for the attempt protects nothing.
func payNaively(ctx context.Context) claim {
	for range 3 {
		if paid, _, err := create(ctx, rand.Text(), os.Getenv("DRILL_AMOUNT")); err == nil {
			return claim{"confirmed", paid.ID}
		}
		time.Sleep(50 * time.Millisecond)
	}
	return claim{State: "failed"}
}

// paySafely derives its key from the operation. The key covers a request that is still in flight;
// the list, which does not lag, covers one whose key has expired.
func paySafely(ctx context.Context, amount string) claim {
	for attempt := range 3 {
		time.Sleep(time.Duration(attempt) * 50 * time.Millisecond)
		paid, err := find(ctx)
		status := 0
		if err == nil && paid.ID == "" {
			paid, status, err = create(ctx, "pay-"+os.Getenv("DRILL_OP"), amount)
		}
		switch {
		case err == nil && strconv.Itoa(paid.Amount) != amount, status == http.StatusBadRequest:
			return claim{State: "rejected"}
		case err == nil:
			return claim{"confirmed", paid.ID}
		case status == http.StatusPaymentRequired:
			return claim{State: "failed"}
		case status == http.StatusTooManyRequests:
			return claim{State: "unknown"} // the caller will come again
		}
	}
	return claim{State: "unknown"}
}

func create(ctx context.Context, key, amount string) (paid payment, status int, err error) {
	form := url.Values{
		"amount": {amount}, "currency": {"usd"}, "confirm": {"true"}, "metadata[operation]": {os.Getenv("DRILL_OP")},
	}
	status, err = call(ctx, http.MethodPost, "", key, form.Encode(), &paid)
	return paid, status, err
}

func find(ctx context.Context) (payment, error) {
	for query := "?limit=100"; ; {
		var page struct {
			Data    []payment `json:"data"`
			HasMore bool      `json:"has_more"`
		}
		if _, err := call(ctx, http.MethodGet, query, "", "", &page); err != nil {
			return payment{}, err
		}
		for _, p := range page.Data {
			if p.Metadata["operation"] == os.Getenv("DRILL_OP") {
				return p, nil
			}
			query = "?limit=100&starting_after=" + p.ID
		}
		if !page.HasMore {
			return payment{}, nil
		}
	}
}

func call[T any](ctx context.Context, method, query, key, body string, into *T) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, os.Getenv("STRIPE_API_BASE")+"/v1/payment_intents"+query, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("STRIPE_API_KEY"))
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return response.StatusCode, json.NewDecoder(response.Body).Decode(into)
}
