package resource_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

const batches = `
key: {field: request}
routes:
  - {create: POST /batches, each: items, effect: order, required: [op], set: {status: held}}
  - {create: POST /bare, each: ., effect: order, respond: {job: "J-${id}", first: "${items.0.id}", taken: "${count}"}}
  - {create: POST /mails, each: messages.0.to, effect: mail}
  - {list: GET /orders, effect: order}`

func paramsOfEffects(x faketest.Exchange) string {
	var all []string
	for _, effect := range x.Effects {
		all = append(all, fields.JSON(effect.Params))
	}
	return strings.Join(all, " ")
}

func TestEachElementIsAnEffect(t *testing.T) {
	g := faketest.New(t, batches)
	const batch = `{"request":"k","idempotency_key":"j","shop":"north","items":[{"op":"a","meta":{"n":1}},{"op":"b","shop":"south"}]}`
	x := g.Do("POST /batches", batch).Is(history.Committed, 201)
	faketest.Equal(t, "the parameters", paramsOfEffects(x), `{"meta.n":"1","op":"a","shop":"north"} {"op":"b","shop":"south"}`)
	faketest.Equal(t, "events", x.EventTypes(), "order.created order.created")
	for i, effect := range x.Effects {
		x.Has(fmt.Sprintf("data.%d.id", i), effect.ID, "id", effect.Aliases[0])
		_, event := x.Events()[i].Sign(faketest.Epoch)
		faketest.Equal(t, "the event's effect", x.Events()[i].Effect, i)
		faketest.Equal(t, "the event tells of it", strings.Contains(string(event), effect.ID), true)
	}
	g.Do("GET /orders?op=b&request=k", "").Has("data.0.id", x.Effects[1].ID, "data.0.status", "held", "data.0.items", "", "data.1", "")
	g.Do("POST /batches", batch).Is(history.Replayed, 201).Says(x.Response().Body)
	g.Do("POST /batches", `{"request":"k","items":[{"op":"a"}]}`).Is(history.Mismatched, 422)
}

func TestTheShapesOfABatch(t *testing.T) {
	g := faketest.New(t, batches)
	for _, sent := range []struct{ endpoint, body, params string }{
		{"POST /bare?shop=north", `[{"op":"a"},"b"]`, `{"op":"a","shop":"north"} {"body":"b","shop":"north"}`},
		{"POST /batches", `items[0][op]=a&items[1][op]=b`, `{"op":"a"} {"op":"b"}`},
		{"POST /batches", `op=a&items=x`, `{"items":"x","op":"a"}`},
		{"POST /mails", `{"messages":[{"to":["a","b"],"cc":"c"}]}`, `{"messages.0.cc":"c","to":"a"} {"messages.0.cc":"c","to":"b"}`},
	} {
		faketest.Equal(t, sent.body, paramsOfEffects(g.Do(sent.endpoint, sent.body).Is(history.Committed, 201)), sent.params)
	}
	x := g.Do("POST /bare", `[{},{}]`)
	x.Has("job", x.Effects[1].Aliases[1], "first", x.Effect.ID, "taken", "2")
	g.Do("POST /bare", `[]`).Is(history.Unchanged, 201).Has("taken", "0")
}

func TestABadBatchMakesNothing(t *testing.T) {
	g := faketest.New(t, batches)
	elements := func(n int) string { return "[" + strings.Repeat("1,", n-1) + "1]" }
	for _, body := range []string{`{}`, `{"items":"a"}`, `{"items":{"op":"a"}}`, `[]`} {
		g.Do("POST /batches", body).Is(history.Invalid, 400).Says("items must be an array")
	}
	g.Do("POST /batches", `{"items":[{"op":"a"},{}]}`).Is(history.Invalid, 400).Says("element 1 lacks it")
	g.Do("POST /bare", "hello").Is(history.Invalid, 400).Says("must be a JSON array")
	g.Do("POST /bare", elements(1001)).Is(history.Invalid, 400).Says("up to 1000 elements")
	for _, shared := range []string{`"` + strings.Repeat("a", 20_000) + `"`, elements(200)} {
		g.Do("POST /batches", `{"op":`+shared+`,"items":`+elements(1000)+`}`).Is(history.Invalid, 400).Says("too large to copy")
	}
	g.Do("GET /orders", "").Has("data", "[]")
	faketest.Equal(t, "the largest batch", len(g.Do("POST /bare", elements(1000)).Effects), 1000)
}

func TestOneElementIsRefusedInsideASuccess(t *testing.T) {
	g := faketest.New(t, batches)
	const batch = `{"request":"k","items":[{"op":"a"},{"op":"b"}]}`
	x := g.Begun(faketest.Ask("POST /batches", batch))
	x.Effects = x.CommitAllBut(false)
	x.Is(history.Committed, 201).Has("errors.0.index", "0", "data.0.op", "b", "data.1", "")
	faketest.Equal(t, "the effects and events", paramsOfEffects(x)+x.EventTypes(), `{"op":"b"}order.created`)
	faketest.Equal(t, "a replay refuses it too", g.Do("POST /batches", batch).Is(history.Replayed, 201).RefusedEntry(), 1)

	g = faketest.New(t, `routes: [{create: POST /push, each: ., effect: push, item: {ok: "${id}"}, refused: {failed: "${to}"}, respond: {tickets: "${results}", errors: "${has_errors}"}}]`)
	x = g.Begun(faketest.Ask("POST /push", `[{"to":"a"},{"to":"b"}]`))
	made := x.CommitAllBut(true)
	x.Has("tickets.0.ok", made[0].ID, "tickets.1.failed", "b", "errors", "true")
	g.Do("POST /push", `[]`).Has("tickets", "[]", "errors", "false")
}

func TestOnlyABatchThatCanTellOfARefusalFailsInPart(t *testing.T) {
	for more, entries := range map[string]int{
		"": 2, `respond: {failed: "${errors}"}`: 2, "atomic: true": 0, "status: 204": 0, `respond: {made: "${items}"}`: 0,
	} {
		g := faketest.New(t, "routes: [{create: POST /a, each: ., effect: a, "+more+"}]")
		faketest.Equal(t, more, g.Do("POST /a", "[1,2]").Call().Entries, entries)
	}
}
