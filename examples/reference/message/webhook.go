package message

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
)

// Webhook takes WhatsApp's status notifications. They carry the operation's key, so they settle
// a send whose response was lost.
type Webhook struct {
	AppSecret   string
	VerifyToken string
	Learn       func(ctx context.Context, key string, result ledger.Result) error
}

type notification struct {
	Entry []struct {
		Changes []struct {
			Value struct {
				Statuses []status `json:"statuses"`
			} `json:"value"`
		} `json:"changes"`
	} `json:"entry"`
}

type status struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Key    string `json:"biz_opaque_callback_data"`
}

// Verify answers the GET with which WhatsApp sets up a subscription.
func (h Webhook) Verify(w http.ResponseWriter, r *http.Request) {
	if h.VerifyToken == "" || !hmac.Equal([]byte(r.FormValue("hub.verify_token")), []byte(h.VerifyToken)) {
		http.Error(w, "wrong verify token", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, r.FormValue("hub.challenge"))
}

// Receive acknowledges a notification only once it is stored, so WhatsApp repeats any that was not.
// Storing one twice changes nothing, so there is no list of those already seen.
func (h Webhook) Receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil || !h.signed(body, r.Header.Get("X-Hub-Signature-256")) {
		http.Error(w, "wrong signature", http.StatusUnauthorized)
		return
	}
	var n notification
	if err := json.Unmarshal(body, &n); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	for _, s := range n.statuses() {
		// A key that is not in the ledger belongs to a message that something else sent.
		if err := h.Learn(r.Context(), s.Key, s.result()); err != nil && !errors.Is(err, ledger.ErrNotFound) {
			slog.Error("store a message status", "message", s.ID, "error", err)
			http.Error(w, "try again", http.StatusServiceUnavailable)
			return
		}
	}
}

func (h Webhook) signed(body []byte, signature string) bool {
	mac := hmac.New(sha256.New, []byte(h.AppSecret))
	mac.Write(body)
	return h.AppSecret != "" && hmac.Equal([]byte(signature), []byte("sha256="+hex.EncodeToString(mac.Sum(nil))))
}

func (n notification) statuses() []status {
	var all []status
	for _, entry := range n.Entry {
		for _, change := range entry.Changes {
			all = append(all, change.Value.Statuses...)
		}
	}
	return all
}

func (s status) result() ledger.Result {
	detail := s.ID + " has status " + s.Status
	switch s.Status {
	case "sent", "delivered", "read":
		return ledger.Result{Outcome: ledger.Done, Receipt: s.ID, Detail: detail}
	case "failed":
		return ledger.Result{Outcome: ledger.Declined, Receipt: s.ID, Detail: detail}
	default:
		return ledger.Result{Outcome: ledger.Unclear, Detail: detail}
	}
}
