package fake

import (
	"fmt"
	"strings"
	"testing"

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

func paramsOfEffects(x ended) string {
	var all []string
	for _, effect := range x.effects {
		all = append(all, fields.JSON(effect.Params))
	}
	return strings.Join(all, " ")
}

func TestEachElementIsAnEffect(t *testing.T) {
	g := newRig(t, batches)
	const batch = `{"request":"k","idempotency_key":"j","shop":"north","items":[{"op":"a","meta":{"n":1}},{"op":"b","shop":"south"}]}`
	x := g.do("POST /batches", batch).is(history.Committed, 201)
	equal(t, "the parameters", paramsOfEffects(x), `{"meta.n":"1","op":"a","shop":"north"} {"op":"b","shop":"south"}`)
	equal(t, "events", eventTypes(x), "order.created order.created")
	for i, effect := range x.effects {
		x.has(fmt.Sprintf("data.%d.id", i), effect.ID, "id", effect.Aliases[0])
		_, event := x.Events()[i].Sign(epoch)
		equal(t, "the event's effect", x.Events()[i].Effect, i)
		equal(t, "the event tells of it", strings.Contains(string(event), effect.ID), true)
	}
	g.do("GET /orders?op=b&request=k", "").has("data.0.id", x.effects[1].ID, "data.0.status", "held", "data.0.items", "", "data.1", "")
	g.do("POST /batches", batch).is(history.Replayed, 201).says(x.Response().Body)
	g.do("POST /batches", `{"request":"k","items":[{"op":"a"}]}`).is(history.Mismatched, 422)
}

func TestTheShapesOfABatch(t *testing.T) {
	g := newRig(t, batches)
	for _, sent := range []struct{ endpoint, body, params string }{
		{"POST /bare?shop=north", `[{"op":"a"},"b"]`, `{"op":"a","shop":"north"} {"body":"b","shop":"north"}`},
		{"POST /batches", `items[0][op]=a&items[1][op]=b`, `{"op":"a"} {"op":"b"}`},
		{"POST /batches", `op=a&items=x`, `{"items":"x","op":"a"}`},
		{"POST /mails", `{"messages":[{"to":["a","b"],"cc":"c"}]}`, `{"messages.0.cc":"c","to":"a"} {"messages.0.cc":"c","to":"b"}`},
	} {
		equal(t, sent.body, paramsOfEffects(g.do(sent.endpoint, sent.body).is(history.Committed, 201)), sent.params)
	}
	x := g.do("POST /bare", `[{},{}]`)
	x.has("job", x.effects[1].Aliases[1], "first", x.effect.ID, "taken", "2")
	g.do("POST /bare", `[]`).is(history.Unchanged, 201).has("taken", "0")
}

func TestABadBatchMakesNothing(t *testing.T) {
	g := newRig(t, batches)
	elements := func(n int) string { return "[" + strings.Repeat("1,", n-1) + "1]" }
	for _, body := range []string{`{}`, `{"items":"a"}`, `{"items":{"op":"a"}}`, `[]`} {
		g.do("POST /batches", body).is(history.Invalid, 400).says("items must be an array")
	}
	g.do("POST /batches", `{"items":[{"op":"a"},{}]}`).is(history.Invalid, 400).says("element 1 lacks it")
	g.do("POST /bare", "hello").is(history.Invalid, 400).says("must be a JSON array")
	g.do("POST /bare", elements(1001)).is(history.Invalid, 400).says("up to 1000 elements")
	for _, shared := range []string{`"` + strings.Repeat("a", 20_000) + `"`, elements(200)} {
		g.do("POST /batches", `{"op":`+shared+`,"items":`+elements(1000)+`}`).is(history.Invalid, 400).says("too large to copy")
	}
	equal(t, "objects", len(g.store.Everything()), 0)
	equal(t, "the largest batch", len(g.do("POST /bare", elements(1000)).effects), 1000)
}
