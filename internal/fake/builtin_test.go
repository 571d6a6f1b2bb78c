package fake_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// texts joins one field of every item of a list. An empty path stands for a body that is the list.
func texts(x faketest.Exchange, path, field string) string {
	body := fields.Map{"": fields.Parse(x.Is(history.Read, 200).Response().Body)}
	var all []string
	for _, item := range body.Members(strings.TrimSuffix("."+path, ".")) {
		all = append(all, item.Text(field))
	}
	return strings.Join(all, " ")
}

func TestSlackHistory(t *testing.T) {
	g := faketest.New(t, "slack")
	post := func(form string) string {
		return g.Do("POST /chat.postMessage", form).Is(history.Committed, 200).Effect.ID
	}
	a := post(`channel=C1&text=a&metadata={"event_type":"paid"}`)
	b := post("channel=C1&text=b")
	post("channel=C2&text=elsewhere")
	post("channel=C1&text=reply&thread_ts=" + a)
	post("channel=C1&text=loud&reply_broadcast=true&thread_ts=" + a)
	for query, want := range map[string]string{
		"history?channel=C1": "loud b a", "history?channel=C1&oldest=" + a: "loud b", "history?channel=C1&latest=" + b: "a",
		"history?channel=C1&inclusive=1&limit=1&latest=" + b: "b", "history?channel=C1&cursor=" + b: "a", "history?channel=C3": "",
		"replies?channel=C1&ts=" + a: "a reply loud",
	} {
		faketest.Equal(t, query, texts(g.Do("GET /api/conversations."+query, ""), "messages", "text"), want)
	}
	g.Do("POST /api/conversations.history", "channel=C1").Has("messages.2.metadata", "", "response_metadata", `{"next_cursor":""}`)
	g.Do("POST /api/conversations.history", "channel=C1&include_all_metadata=1").Has("messages.2.metadata.event_type", "paid")
	g.Do("GET /api/conversations.history?channel=C1&text=a", "").Is(history.Invalid, 200).Has("ok", "false").Says("no parameter text")
	g.Do("GET /api/conversations.history?channel=C1&oldest=soon", "").Is(history.Invalid, 200).Says("soon")

	g.Do("POST /api/chat.update", "channel=C1&text=c&ts="+b).Is(history.Committed, 200).Has("ts", b)
	g.Do("POST /api/chat.update", "channel=C1&text=c&ts="+b).Is(history.Unchanged, 200)
	g.Do("POST /api/chat.postMessage", "channel=C1").Is(history.Invalid, 200).Says("text or blocks")
}

func TestSlackTakesATokenAsAParameterOrNoneOnAWebhook(t *testing.T) {
	g := faketest.New(t, "slack")
	x := g.Do("POST /api/chat.postMessage", "token=x&channel=C1&text=a", "Authorization", "").Is(history.Committed, 200)
	faketest.Equal(t, "the parameters", fields.JSON(x.Call().Params), `{"channel":"C1","text":"a"}`)
	hook := g.Do("POST /services/T/B/x", `{"text":"a"}`, "Authorization", "").Is(history.Committed, 200)
	faketest.Equal(t, "the answer", hook.Response().Body+" "+hook.Response().Header["Content-Type"], "ok text/plain")
	faketest.Equal(t, "no list shows it", strings.Contains(fmt.Sprint(g.Contract.Facts().Unlisted), hook.Call().Route), true)
	hook = g.Begun(faketest.Ask("POST /services/T/B/x", `{"text":"a"}`))
	hook.Decline()
	hook.Is(history.Declined, 410)
}

func TestTwilioFilters(t *testing.T) {
	const messages = "/2010-04-01/Accounts/AC1/Messages.json"
	g := faketest.New(t, "twilio")
	g.Do("POST "+messages, "To=1&From=9&Body=a")
	g.Advance(day)
	g.Do("POST "+messages, "To=2&MessagingServiceSid=MG1&Body=b").Is(history.Committed, 201).Has("status", "queued", "date_sent", "")
	for query, want := range map[string]string{
		"": "b a", "To=1": "a", "From=9": "a", "DateSent=2030-01-03T00:00:00Z": "b", "DateSent<=2030-01-02": "a",
		"DateSent>=2030-01-03T03:04:05.9Z": "b", "DateSent>=2030-01-03T03:04:06Z": "",
	} {
		faketest.Equal(t, query, texts(g.Do("GET "+messages+"?"+query, ""), "messages", "body"), want)
	}
	g.Do("GET "+messages+"?Body=a", "").Is(history.Invalid, 400).Says("no parameter Body")
}

func TestResendPagesBothWaysAndHasNoFilter(t *testing.T) {
	g := faketest.New(t, "resend")
	const mail = `{"from":"f","to":"t","text":"x","subject":%q}`
	ids := g.Do("POST /emails/batch", fmt.Sprintf("["+mail+","+mail+","+mail+"]", "a", "b", "c")).Is(history.Committed, 200)
	faketest.Equal(t, "entries that may fail", ids.Call().Entries, 0)
	for query, want := range map[string]string{"limit=2": "c b", "after=" + ids.Effects[1].ID: "a", "before=" + ids.Effect.ID: "c b"} {
		faketest.Equal(t, query, texts(g.Do("GET /emails?"+query, ""), "data", "subject"), want)
	}
	g.Do("GET /emails?to=t", "").Is(history.Invalid, 400).Says("no parameter to")
	g.Do("GET /emails/"+ids.Effect.ID, "").Has("to", `["t"]`, "text", "x")
}

func TestGitHubListsAndSearch(t *testing.T) {
	g := faketest.New(t, "github")
	g.Do("POST /repos/o/r/issues", `{"title":"a","body":"Order X-1 failed","labels":["bug","p 1"],"assignees":["ann"]}`).Has("labels.1.name", "p 1")
	g.Do("POST /repos/o/other/issues", `{"title":"elsewhere"}`)
	g.Advance(time.Hour)
	g.Do("POST /api/v3/repos/o/r/issues", `{"title":"b","labels":["bug"]}`).Says("/api/v3/repos/o/r/issues/")
	closing := "PATCH /repos/o/r/issues/" + g.Do("POST /repos/o/r/issues", `{"title":"c"}`).Effect.ID
	g.Do(closing, `{"state":"closed"}`).Is(history.Committed, 200)
	g.Advance(time.Hour)
	g.Do(closing, `{"state":"closed"}`).Is(history.Unchanged, 200).Has("updated_at", "2030-01-02T04:04:05Z")

	for query, want := range map[string]string{
		"": "b a", "state=all": "c b a", "state=closed": "c", "direction=asc": "a b", "labels=bug,p+1": "a", "assignee=ann": "a",
		"creator=retrydrill&since=2030-01-02T04:00:00Z": "b", "per_page=1&page=2": "a", "page=9": "", "labels=BUG": "b a", "assignee=none": "b",
	} {
		faketest.Equal(t, query, texts(g.Do("GET /repos/o/r/issues?"+query, ""), "", "title"), want)
	}
	faketest.Equal(t, "another letter case", texts(g.Do("GET /repos/O/R/issues", ""), "", "title"), "b a")
	search := func(query string) faketest.Exchange { return g.Do("GET /search/issues?q="+url.QueryEscape(query), "") }
	for query, want := range map[string]string{
		`repo:o/r is:issue is:open`: "b a", `"order x-1" in:body`: "a", `label:"p 1"`: "a", `org:o created:<2030-01-02T04:00:00Z`: "elsewhere a", "x-2": "",
		"x-1 in:title": "", "in:title x-1 in:body": "a", "x-1 in:title,body": "a", "repo:O/R label:BUG state:OPEN": "b a",
	} {
		faketest.Equal(t, query, texts(search(query), "items", "title"), want)
	}
	for query, named := range map[string]string{"a OR b": "OR", "-label:bug": "-label", "no:label": "term no", "is:locked": "locked", `"a`: "quote", "a in:comments": "comments"} {
		search(query).Is(history.Invalid, 422).Says(named)
	}
	for query, named := range map[string]string{"milestone=1": "milestone", "sort=comments": "comments", "assignee=*": "assignee"} {
		g.Do("GET /repos/o/r/issues?"+query, "").Is(history.Invalid, 422).Says(named)
	}
}

func TestDiscordTakesANonceForAKeyOnlyIfItIsEnforced(t *testing.T) {
	for _, messages := range []string{"/api/v10/channels/11/messages", "/api/channels/11/messages", "/v9/channels/11/messages"} {
		g := faketest.New(t, "discord")
		post := func(body string) faketest.Exchange { return g.Do("POST "+messages, body, "Authorization", "Bot dummy") }
		a := post(`{"content":"a","nonce":7,"enforce_nonce":true}`).Is(history.Committed, 200).Has("nonce", "7", "channel_id", "11")
		a.Says(`"id":"` + a.Effect.ID + `"`)
		post(`{"content":"a","nonce":7,"enforce_nonce":true}`).Is(history.Replayed, 200).Has("id", a.Effect.ID)
		b := post(`{"content":"b","nonce":7}`).Is(history.Committed, 200)
		post(`{"content":"c","nonce":7,"enforce_nonce":false}`).Is(history.Committed, 200)
		post(`{}`).Is(history.Invalid, 400).Has("code", "50035")

		g.Do("POST /api/v10/channels/12/messages", `{"content":"elsewhere"}`)
		const list = "/api/v10/channels/11/messages"
		for query, want := range map[string]string{"": "c b a", "limit=1": "c", "before=" + b.Effect.ID: "a", "after=" + a.Effect.ID: "c b"} {
			faketest.Equal(t, query, texts(g.Do("GET "+list+"?"+query, ""), "", "content"), want)
		}
		g.Do("PATCH "+list+"/"+a.Effect.ID, `{"content":"d"}`).Is(history.Committed, 200).Has("content", "d")
		g.Do("DELETE "+list+"/"+a.Effect.ID, "").Is(history.Committed, 204)
		g.Do("GET "+list+"/"+a.Effect.ID, "").Is(history.Read, 404).Has("code", "10008")
	}
}

func TestADiscordWebhookHasNoKeyAndShowsItsMessageOnlyIfAsked(t *testing.T) {
	g := faketest.New(t, "discord")
	const body = `{"content":"a","nonce":"k","enforce_nonce":true}`
	for _, hook := range []string{"POST /api/webhooks/5/dummy-_token", "POST /api/v10/webhooks/5/dummy-_token"} {
		g.Do(hook, body, "Authorization", "").Is(history.Committed, 204)
		x := g.Do(hook+"?wait=true", body, "Authorization", "").Is(history.Committed, 200)
		x.Has("id", x.Effect.ID, "webhook_id", "5", "content", "a")
		faketest.Equal(t, "no list shows it", strings.Contains(fmt.Sprint(g.Contract.Facts().Unlisted), x.Call().Route), true)
		x = g.Begun(faketest.Ask(hook, body))
		x.Decline()
		x.Is(history.Declined, 404).Has("code", "10015")
		x = g.Arrived(faketest.Ask(hook, body))
		x.Refuse(history.Throttled)
		x.Has("retry_after", "1")
	}
}

func TestTelegramTakesAnyTokenInThePath(t *testing.T) {
	g := faketest.New(t, "telegram")
	for _, token := range []string{"123456:AA-dummy_token", "123456%3AAA", "dummy"} {
		for endpoint, body := range map[string]string{"POST /bot%s/sendMessage": "chat_id=-11&text=a", "GET /bot%s/sendMessage?chat_id=-11&text=a": ""} {
			x := g.Do(fmt.Sprintf(endpoint, token), body, "Authorization", "").Is(history.Committed, 200)
			x.Has("ok", "true", "result.text", "a").Says(`"message_id":` + x.Effect.ID).Says(`"chat":{"id":-11,`)
			faketest.Equal(t, "the parameters", fields.JSON(x.Call().Params), `{"chat_id":"-11","text":"a"}`)
		}
	}
}

func TestTelegramEditsDeletesAndThrottles(t *testing.T) {
	const bot = "POST /bot1:dummy/"
	g := faketest.New(t, "telegram")
	message := "chat_id=1&message_id=" + g.Do(bot+"sendMessage", "chat_id=1&text=a").Effect.ID
	g.Do(bot+"editMessageText", message+"&text=b").Is(history.Committed, 200).Has("result.text", "b")
	g.Do(bot+"editMessageText", message+"&text=b").Is(history.Unchanged, 200)
	g.Do(bot+"deleteMessage", message).Is(history.Committed, 200).Has("result", "true")
	g.Do(bot+"deleteMessage", message).Is(history.Invalid, 400).Has("error_code", "400").Says("Bad Request: ")
	g.Do(bot+"sendPhoto", "chat_id=1&photo=p&caption=c").Is(history.Committed, 200).Has("result.caption", "c", "result.photo.0.width", "1")
	x := g.Arrived(faketest.Ask(bot+"sendMessage", "chat_id=1&text=a"))
	x.Refuse(history.Throttled)
	x.Has("parameters.retry_after", "1")
	faketest.Equal(t, "the kinds that a look-up finds", len(g.Contract.Facts().Findable), 0)
}

func TestAnOwnRouteWinsOverABuiltinOne(t *testing.T) {
	g := faketest.New(t, `{like: slack, routes: [{call: POST /api/conversations.history, respond: mine}, {update: POST /api/pins.add, effect: pin, object: message, by: timestamp}]}`)
	g.Do("POST /api/conversations.history", "include_all_metadata=1").Says("mine")
	g.Do("POST /api/pins.add", "timestamp=1").Is(history.Invalid, 200).Has("error", "message_not_found")
	faketest.New(t, "{name: slack, routes: [{create: POST /notes, effect: note}]}").Do("POST /api/auth.test", "").Is(history.Invalid, 404)
}

func TestANameThatIsTakenCannotBeRegistered(t *testing.T) {
	t.Cleanup(fake.KeepCatalog())
	contract := []byte("routes: [{create: POST /notes, effect: note}]")
	faketest.Equal(t, "the error", fake.Register("notes", contract, fake.Translator{}), nil)
	for _, taken := range []string{"Slack", "zendesk", "smtp", "Notes"} {
		err := fake.Register(taken, contract, fake.Translator{})
		faketest.Equal(t, taken+" is refused", strings.HasSuffix(fmt.Sprint(err), "under another name, such as my-"+taken), true)
	}
}

func TestSlackFailsAfterTheCommitInsideA200(t *testing.T) {
	g := faketest.New(t, "slack")
	x := g.Begun(faketest.Ask("POST /api/chat.postMessage", "channel=C1&text=a"))
	faketest.Equal(t, "the effects", len(x.CommitAndFail()), 1)
	x.Is(history.Committed, 200).Has("ok", "false", "error", "internal_error")
	faketest.Equal(t, "the error leaves doubt", x.InDoubt(), true)
	faketest.Equal(t, "the history", texts(g.Do("GET /api/conversations.history?channel=C1", ""), "messages", "text"), "a")

	declined := g.Begun(faketest.Ask("POST /api/chat.postMessage", "channel=C1&text=b"))
	declined.Decline()
	faketest.Equal(t, "a decline leaves doubt", declined.InDoubt(), false)

	hook := g.Begun(faketest.Ask("POST /services/T/B/x", `{"text":"a"}`))
	hook.CommitAndFail()
	faketest.Equal(t, "a webhook's error", hook.Is(history.Committed, 500).Response().Body, "rollup_error")
}

func TestAStoredErrorInsideASuccessStaysInDoubt(t *testing.T) {
	g := faketest.New(t, "{server_error: {status: 200, respond: {ok: false}}, routes: [{create: POST /notes, effect: note}]}")
	g.Begun(faketest.Ask("POST /notes", "a=1", faketest.KeyHeader, "k")).CommitAndFail()
	again := g.Do("POST /notes", "a=1", faketest.KeyHeader, "k").Is(history.Replayed, 200).Has("ok", "false")
	faketest.Equal(t, "in doubt, and a refusal", fmt.Sprint(again.InDoubt(), again.ReplaysRefusal()), "true false")
}
