package whatsapp_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestStatusesAreSignedAndCarryTheCallbackData(t *testing.T) {
	x := faketest.New(t, "whatsapp").Do("POST /v23.0/100/messages?access_token=secret",
		`messaging_product=whatsapp&to=%2B1555&text={"body":"hi"}&biz_opaque_callback_data=op-1`, "Authorization", "").Is(history.Committed, 200)
	faketest.Equal(t, "the text", x.Call().Params["text.body"], "hi")
	faketest.Equal(t, "the token among the parameters", x.Call().Params["access_token"], "")
	faketest.Equal(t, "events", x.EventTypes(), "sent delivered")
	for _, event := range x.Events() {
		header, body := event.Sign(faketest.Epoch)
		mac := hmac.New(sha256.New, []byte("whsec_c2VjcmV0"))
		mac.Write(body)
		faketest.Equal(t, "the signature", header.Get("X-Hub-Signature-256"), "sha256="+hex.EncodeToString(mac.Sum(nil)))
		var webhook fields.Map
		if err := json.Unmarshal(body, &webhook); err != nil {
			t.Fatal(err)
		}
		status := webhook.Child("entry.0.changes.0.value.statuses.0")
		faketest.Equal(t, "the status", status.Text("id")+status.Text("status")+status.Text("biz_opaque_callback_data"), x.Effect.ID+event.Type+"op-1")
	}
}
