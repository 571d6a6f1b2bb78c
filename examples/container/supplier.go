package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// supplier speaks an API that follows the IETF's Idempotency-Key draft.
type supplier struct{ url, token string }

// order returns the supplier's id for the order. An error does not mean that none was placed.
func (s supplier) order(ctx context.Context, key string, o order) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	body, err := json.Marshal(o)
	if err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/orders", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+s.token)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Idempotency-Key", strconv.Quote(key))

	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return "", fmt.Errorf("the supplier answered %s", resp.Status)
	}
	var placed struct {
		ID string `json:"id"`
	}
	err = json.NewDecoder(resp.Body).Decode(&placed)
	return placed.ID, err
}
