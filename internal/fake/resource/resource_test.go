package resource_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestIETFKeys(t *testing.T) {
	g := faketest.New(t, "ietf")
	g.Do("POST /orders", `{"a":1}`).Is(history.Invalid, 400).Says("Idempotency-Key")
	id := g.Do("POST /orders", `{"a":1,"b":2}`, faketest.KeyHeader, `"k"`).Is(history.Committed, 201).Has("a", "1").Effect.ID
	g.Do("POST //orders/", "\uFEFF{ \"b\": 2,\r\n\"a\": 1 }\r\n", faketest.KeyHeader, "k").Is(history.Replayed, 201)
	g.Do("GET /orders/"+id, "").Is(history.Read, 200).Has("b", "2")
	g.Do("GET /orders?idempotency_key=k", "").Has("data.0.id", id)
	g.Do("GET /orders?idempotency_key=j", "").Has("data", "[]")
}

func TestAContractsLagReachesItsLists(t *testing.T) {
	g := faketest.New(t, "lag: 1m")
	id := g.Do("POST /orders", "a=1", "Content-Type", "").Effect.ID
	g.Lagging(faketest.Ask("GET /orders?a=1", "")).Is(history.Stale, 200).Has("data", "[]")
	g.Lagging(faketest.Ask("GET /orders/"+id, "")).Is(history.Read, 200)
	faketest.Equal(t, "findable kinds", len(g.Contract.Facts().Findable), 0)
}

func TestWhenAKeyIsRequired(t *testing.T) {
	for contract, want := range map[string]int{
		"{retention: 1h}":                              201,
		"{key: {required: true}}":                      400,
		"{like: ietf, retention: 1h}":                  400,
		"{like: ietf, key: {max_length: 9}}":           400,
		"{like: ietf, key: {header: X-Request-Id}}":    201,
		"{like: ietf, key: {field: r, required: yes}}": 400,
	} {
		faketest.Equal(t, contract, faketest.New(t, contract).Do("POST /orders", "a=1").Response().Status, want)
	}
}

const hotel = `
key: {field: request_id}
mismatch: {status: 409, respond: {error: "${request_id} is taken"}}
objects:
  booking: [{id: 7, room: suite, night: 2030-01-02}]
routes:
  - create: POST /rooms/{room}/bookings
    effect: booking
    required: [guest]
    set: {status: held}
    respond: {booking: {reference: "BK-${id}", nights: "${nights}"}}
  - {list: "GET /rooms/{room}/bookings", effect: booking}
  - {list: GET /bookings, effect: booking, page_size: 1, respond: {results: "${items}", total: "${count}", next: "${next}"}}
  - {get: "GET /bookings/{id}", effect: booking}
  - {get: "GET /requests/{request_id}", effect: booking, respond: {found: "${object}"}}
  - {update: "PATCH /bookings/:id"}
  - {update: "POST /bookings/{id}/remind", effect: reminder}
  - {delete: "DELETE /bookings/{id}", status: 204}
  - {create: POST /refunds, effect: refund}
  - {get: GET /health, respond: {ok: true}}
`

func TestOwnRoutes(t *testing.T) {
	g := faketest.New(t, hotel)
	faketest.Equal(t, "the kinds", fmt.Sprint(g.Contract.Kinds(), g.Contract.Facts().Findable), "[booking reminder refund] [booking]")
	g.Do("GET /rooms/suite/bookings?guest=ann", "").Has("data", "[]")
	g.Do("POST /rooms/suite/bookings", `{"request_id":"k"}`).Is(history.Invalid, 400).Says("guest")
	x := g.Do("POST /rooms/suite/bookings", `{"request_id":"k","guest":"ann","nights":2,"meta":{"op":"x"}}`).Is(history.Committed, 201)
	id := x.Effect.ID
	faketest.Equal(t, "the answer", x.Response().Body, `{"booking":{"nights":2,"reference":"BK-`+id+`"}}`)
	faketest.Equal(t, "the aliases", fmt.Sprint(x.Effect.Aliases), "[BK-"+id+"]")
	faketest.Equal(t, "the parameters", fields.JSON(x.Call().Params), `{"guest":"ann","meta.op":"x","nights":"2","room":"suite"}`)
	g.Do("POST /rooms/suite/bookings", "request_id=k&guest=bob").Is(history.Mismatched, 409).Has("error", "k is taken")

	for query, want := range map[string]int{
		"suite/bookings": 2, "attic/bookings": 0, "suite/bookings?guest=ann&sort=x&locale=en": 1, "suite/bookings?guest=bob": 0,
		"suite/bookings?meta[op]=x": 1, "suite/bookings?meta.op=y": 0, "suite/bookings?op=x": 1, "suite/bookings?night=2030-01-02": 1,
	} {
		faketest.Equal(t, query, len(g.Do("GET /rooms/"+query, "").JSON().Items("data")), want)
	}
	g.Do("GET /bookings", "").Has("results.0.id", "7", "total", "2", "next", "7")
	g.Do("GET /bookings?starting_after=7", "").Has("results.0.id", id, "next", "")
	g.Do("GET /requests/k", "").Has("found.id", id, "found.status", "held")
	g.Do("GET /requests/j", "").Is(history.Read, 404)
	g.Do("GET /health", "").Has("ok", "true")

	g.Do("PATCH /bookings/7", `{"guest":"cy","request_id":"a"}`).Is(history.Committed, 200).Has("guest", "cy", "room", "suite")
	g.Do("PATCH /bookings/7", `{"guest":"cy","request_id":"b"}`).Is(history.Unchanged, 200)
	for range 2 {
		x = g.Do("POST /bookings/7/remind", "").Is(history.Committed, 200)
		faketest.Equal(t, "the effect", fmt.Sprintln(x.Effect.Kind, x.Effect.Parent, x.Effect.Update), "reminder 7 true\n")
	}
	faketest.Equal(t, "a refund's parent", g.Do("POST /refunds", "booking="+id).Effect.Parent, id)
	x = g.Do("DELETE /bookings/7", "").Is(history.Committed, 204)
	faketest.Equal(t, "the body and the event", x.Response().Body+x.EventTypes(), "booking.deleted")
	g.Do("DELETE /bookings/7", "").Is(history.Invalid, 404)
	g.Do("GET /orders", "").Is(history.Invalid, 404)

	g.Destination = fake.New(g.Contract, g.Options)
	g.Do("GET /bookings/7", "").Is(history.Read, 200).Has("guest", "")
}

func TestObjectsThatNoRouteCreatesAreTakenToExist(t *testing.T) {
	g := faketest.New(t, `routes: [{update: "PUT /plans/{user}", effect: plan}, {delete: "DELETE /plans/{user}", effect: plan}]`)
	g.Do("PUT /plans/ann", "{}").Is(history.Committed, 200).Has("user", "ann")
	g.Do("PUT /plans/ann", "{}").Is(history.Unchanged, 200)
	g.Do("DELETE /plans/bob", "").Is(history.Committed, 200)
	g.Do("DELETE /plans/bob", "").Is(history.Invalid, 404)
}

func TestAPutCreatesTheObjectThatItNamesOnce(t *testing.T) {
	g := faketest.New(t, `{key: none, routes: [{create: "PUT /files/{name}", effect: file}]}`)
	faketest.Equal(t, "the id", g.Do("PUT /files/a%2Fb", `{"n":1}`).Is(history.Committed, 201).Effect.ID, "a/b")
	g.Do("PUT /files/a%2Fb", `{"n":1}`).Is(history.Unchanged, 200)
}

func TestOwnRoutesAddToAProviders(t *testing.T) {
	g := faketest.New(t, "{like: stripe-v1, routes: [{create: POST /v1/transfers, effect: transfer}, {list: GET /v1/transfers}]}")
	g.Do("POST /v1/payment_intents", "amount=5&currency=usd").Is(history.Committed, 200)
	g.Do("POST /v1/transfers", `{"amount":5}`, faketest.KeyHeader, "k", "Authorization", "").Is(history.Committed, 201)
	g.Lagging(faketest.Ask("GET /v1/transfers", "")).Is(history.Read, 200).Has("data.0.amount", "5")
	form := strings.ReplaceAll("--b\nContent-Disposition: form-data; name=\"amount\"\n\n6\n--b--\n", "\n", "\r\n")
	g.Do("POST /v1/transfers", form, faketest.KeyHeader, "k", "Content-Type", "multipart/form-data; boundary=b").
		Is(history.Mismatched, 400).Has("error.type", "idempotency_error")
	faketest.New(t, "stripe-v1").Do("POST /v1/transfers", "").Is(history.Invalid, 400).Says("amount")
}
