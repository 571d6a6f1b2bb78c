package resource_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func firstEvent(x faketest.Exchange) fields.Map {
	_, body := x.Events()[0].Sign(faketest.Epoch)
	event, _ := fields.AsMap(fields.Parse(string(body)))
	return event
}

func TestARouteEmitsItsEventsInTheProvidersEnvelope(t *testing.T) {
	for like, id := range map[string]string{
		"ietf": "data.id", "stripe-v1": "data.object.id", "stripe-v2": "related_object.id", "whatsapp": "entry.0.changes.0.value.id",
	} {
		g := faketest.New(t, "{like: "+like+`, routes: [{create: POST /a, effect: a, emits: [a.held, a.sent]}, {create: POST /b, effect: b, emits: []}]}`)
		x := g.Do("POST /a", "", faketest.KeyHeader, "a")
		faketest.Equal(t, like, x.EventTypes()+" "+firstEvent(x).Text(id), "a.held a.sent "+x.Effect.ID)
		faketest.Equal(t, "a silent route's events", g.Do("POST /b", "", faketest.KeyHeader, "b").Is(history.Committed, 201).EventTypes(), "")
	}
}

func TestTheShapesOfIDs(t *testing.T) {
	for ids, pattern := range map[string]string{
		"number": `\d{9,10}`, "uuid": `"[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}"`, "timestamp": `"\d{10}\.\d{6}"`,
		"key": `"k"`, "{prefix: SM, digits: 32}": `"SM[\da-f]{32}"`,
	} {
		g := faketest.New(t, "ids: "+ids)
		x := g.Do("POST /orders", "", faketest.KeyHeader, "k")
		if id := fields.JSON(x.JSON()["id"]); !regexp.MustCompile("^" + pattern + "$").MatchString(id) {
			t.Errorf("ids: %s gives %s", ids, id)
		}
		g.Do("GET /orders/"+x.Effect.ID, "").Is(history.Read, 200)
		faketest.Equal(t, "another has the same id", g.Do("POST /orders", "").Effect.ID == x.Effect.ID, false)
	}
}

func TestARepeatIsToldThatItExistsAlready(t *testing.T) {
	g := faketest.New(t, `
key: {field: id}
ids: key
mismatch: replay
replay: {status: 409, respond: {error: {reason: duplicate, of: "${id}"}}}
routes: [{create: POST /events, effect: event}, {get: "GET /events/{eventId}"}]`)
	g.Do("POST /events", `{"id":"abcde","title":"a"}`).Is(history.Committed, 201).Has("id", "abcde")
	repeat := g.Do("POST /events", `{"id":"abcde","title":"a"}`).Is(history.Replayed, 409).Has("error.reason", "duplicate", "error.of", "abcde")
	faketest.Equal(t, "it is a refusal", repeat.ReplaysRefusal(), false)
	g.Do("POST /events", `{"id":"abcde","title":"b"}`).Is(history.Mismatched, 409)
	g.Do("GET /events/abcde", "").Has("title", "a")
}

func TestAnEventEndsAKey(t *testing.T) {
	g := faketest.New(t, `
key: {field: dedup_key}
retention: forever
routes:
  - {create: POST /enqueue, when: {action: trigger}, effect: incident}
  - {update: POST /enqueue, when: {action: acknowledge}, effect: acknowledgement, key: none, by: dedup_key, idempotent: true}
  - {update: POST /enqueue, when: {action: resolve}, effect: resolution, key: ends}`)
	send := func(action string) faketest.Exchange { return g.Do("POST /enqueue", "dedup_key=k&action="+action) }
	send("resolve").Is(history.Unchanged, 200)
	first := send("trigger").Is(history.Committed, 201).Effect.ID
	send("acknowledge").Is(history.Committed, 200)
	send("acknowledge").Is(history.Unchanged, 200)
	send("trigger").Is(history.Replayed, 201)
	resolved := send("resolve").Is(history.Committed, 200)
	faketest.Equal(t, "what is resolved, and the keys", resolved.Effect.Parent+resolved.Call().Key+resolved.Call().IgnoredKey, first)
	send("resolve").Is(history.Unchanged, 200)
	second := send("trigger").Is(history.Committed, 201).Effect.ID
	faketest.Equal(t, "what is acknowledged now", send("acknowledge").Effect.Parent, second)
}

func TestNativeRoutesTakeTheProvidersShapes(t *testing.T) {
	const routes = `, native: true, routes: [{create: POST /v1/gifts, effect: gift, set: {state: new}}, {list: GET /v1/gifts}, {delete: "DELETE /v1/gifts/{id}"}]}`
	for like, want := range map[string]struct {
		created, deleted int
		id, newest       string
	}{
		"stripe-v1": {200, 200, "id", "data.0.id"}, "stripe-v2": {200, 200, "id", "data.0.id"}, "zendesk": {201, 204, "gift.id", "gifts.1.id"},
		"whatsapp": {200, 200, "id", "data.1.id"}, "slack": {200, 200, "gift.id", "gifts.0.id"}, "twilio": {201, 204, "sid", "gifts.0.sid"},
		"resend": {200, 200, "id", "data.0.id"}, "telegram": {200, 200, "result.id", "result.1.id"},
	} {
		g := faketest.New(t, "{like: "+like+routes)
		g.Do("POST /v1/gifts", "a=1")
		x := g.Do("POST /v1/gifts", "a=2").Is(history.Committed, want.created)
		x.Has(want.id, x.Effect.ID)
		g.Do("GET /v1/gifts", "").Has(want.newest, x.Effect.ID)
		g.Do("DELETE /v1/gifts/"+x.Effect.ID, "").Is(history.Committed, want.deleted)
	}
	x := faketest.New(t, "{like: stripe-v1"+routes).Do("POST /v1/gifts", "")
	x.Has("object", "gift", "state", "new", "metadata", "{}", "created", fmt.Sprint(faketest.Epoch.Unix()))
	faketest.Equal(t, "the event", firstEvent(x).Text("type")+" "+firstEvent(x).Text("data.object.object"), "gift.created gift")
}

func TestAPlaceholderMayBeOptionalOrHaveAFallback(t *testing.T) {
	g := faketest.New(t, `routes: [{create: POST /a, effect: a, respond: {a: "${a?}", b: "${b?}", c: "${b|[]}", d: "${b|none}!", e: "${b}"}, headers: {X-A: "${a}", X-B: "${b}"}}]`)
	answer := g.Do("POST /a", `{"a":1}`).Response()
	faketest.Equal(t, "the body", answer.Body, `{"a":1,"c":[],"d":"none!","e":null}`)
	_, hasB := answer.Header["X-B"]
	faketest.Equal(t, "the headers", fmt.Sprint(answer.Header["X-A"], hasB), "1false")
}

// FuzzSearch checks that a search either finds or says what it cannot do.
func FuzzSearch(f *testing.F) {
	for _, query := range []string{`repo:o/r "a b" label:"c d"`, `created:>=2030-01-02 -x`, `"`, `created:=>1 a:b`} {
		f.Add(query)
	}
	g := faketest.New(f, "github")
	g.Do("POST /repos/o/r/issues", `{"title":"a b","labels":["c d"]}`)
	f.Fuzz(func(t *testing.T, query string) {
		answer := g.Do("GET /search/issues", fields.JSON(fields.Map{"q": query})).Response()
		if answer.Status != 200 && !strings.Contains(answer.Body, `"message"`) {
			t.Errorf("%q gives %d %s", query, answer.Status, answer.Body)
		}
	})
}
