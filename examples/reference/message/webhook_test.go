package message

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/examples/reference/ledger"
)

func TestWebhookAcknowledgesOnlyWhatIsSignedAndStored(t *testing.T) {
	const body = `{"entry": [{"changes": [{"value": {"statuses": [
		{"id": "wamid.1", "status": "delivered", "biz_opaque_callback_data": "KEY"}]}}]}]}`
	for name, test := range map[string]struct {
		secret, signedWith string
		stored             error
		code               int
		learnt             string
	}{
		"signed":             {"s", "s", nil, http.StatusOK, "KEY done wamid.1"},
		"another's message":  {"s", "s", ledger.ErrNotFound, http.StatusOK, "KEY done wamid.1"},
		"the store is down":  {"s", "s", errors.New("down"), http.StatusServiceUnavailable, "KEY done wamid.1"},
		"the wrong secret":   {"s", "other", nil, http.StatusUnauthorized, ""},
		"no secret is known": {"", "", nil, http.StatusUnauthorized, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var learnt string
			webhook := Webhook{AppSecret: test.secret, Learn: func(_ context.Context, key string, r ledger.Result) error {
				learnt = fmt.Sprintf("%s %s %s", key, r.Outcome, r.Receipt)
				return test.stored
			}}
			mac := hmac.New(sha256.New, []byte(test.signedWith))
			mac.Write([]byte(body))
			req, resp := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
			req.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))

			webhook.Receive(resp, req)
			if resp.Code != test.code || learnt != test.learnt {
				t.Errorf("answered %d and learnt %q; want %d and %q", resp.Code, learnt, test.code, test.learnt)
			}
		})
	}
}
