package whatsapp_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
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

func valueOf(t *testing.T, event fake.Event) fields.Map {
	t.Helper()
	_, body := event.Sign(faketest.Epoch)
	var webhook fields.Map
	if err := json.Unmarshal(body, &webhook); err != nil {
		t.Fatal(err)
	}
	return webhook.Child("entry.0.changes.0.value")
}

func TestAUserIsNamedByNumberOrByID(t *testing.T) {
	g := faketest.New(t, "whatsapp")
	for whom, want := range map[string][2]string{`"to":"+1555","recipient":null`: {"1555", "US.10001555"}, `"to":null,"recipient":"IL.7"`: {"", "IL.7"}} {
		x := g.Do("POST /100/messages", `{"messaging_product":"whatsapp","text":{"body":"hi"},`+whom+`}`).Is(history.Committed, 200).Has("contacts.0.wa_id", want[0])
		value := valueOf(t, x.Events()[0])
		faketest.Equal(t, "the contact", [2]string{value.Text("contacts.0.wa_id"), value.Text("contacts.0.user_id")}, want)
	}
	g.Do("POST /100/messages", `{"messaging_product":"whatsapp","text":{"body":"hi"}}`).Is(history.Invalid, 400)
}

func TestAMessageIsAcceptedAndThenFails(t *testing.T) {
	x := faketest.New(t, "whatsapp").Begun(faketest.Ask("POST /100/messages", `{"messaging_product":"whatsapp","to":"1555","text":{"body":"hi"}}`))
	x.DeclineLater()
	x.Is(history.Declined, 200)
	faketest.Equal(t, "events", x.EventTypes(), "failed")
	status := valueOf(t, x.Events()[0]).Child("statuses.0")
	x.Has("messages.0.id", status.Text("id"))
	faketest.Equal(t, "the error", status.Number("errors.0.code"), 131047)
}
