package fake

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestIETFKeys(t *testing.T) {
	g := newRig(t, "ietf")
	g.do("POST /orders", `{"a":1}`).is(history.Invalid, 400).says("Idempotency-Key")
	id := g.do("POST /orders", `{"a":1,"b":2}`, keyHeader, `"k"`).is(history.Committed, 201).has("a", "1").effect.ID
	g.do("POST //orders/", "\uFEFF{ \"b\": 2,\r\n\"a\": 1 }\r\n", keyHeader, "k").is(history.Replayed, 201)
	g.do("GET /orders/"+id, "").is(history.Read, 200).has("b", "2")
	g.do("GET /orders?idempotency_key=k", "").has("data.0.id", id)
	g.do("GET /orders?idempotency_key=j", "").has("data", "[]")
}

func TestAContractsLagReachesItsLists(t *testing.T) {
	g := newRig(t, "lag: 1m")
	id := g.do("POST /orders", "a=1", "Content-Type", "").effect.ID
	g.lagging(ask("GET /orders?a=1", "")).is(history.Stale, 200).has("data", "[]")
	g.lagging(ask("GET /orders/"+id, "")).is(history.Read, 200)
	equal(t, "findable kinds", len(g.contract.Facts().Findable), 0)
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
		equal(t, contract, newRig(t, contract).do("POST /orders", "a=1").Response().Status, want)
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
	g := newRig(t, hotel)
	equal(t, "the kinds", fmt.Sprint(g.contract.Kinds(), g.contract.Facts().Findable), "[booking reminder refund] [booking]")
	g.do("GET /rooms/suite/bookings?guest=ann", "").has("data", "[]")
	g.do("POST /rooms/suite/bookings", `{"request_id":"k"}`).is(history.Invalid, 400).says("guest")
	x := g.do("POST /rooms/suite/bookings", `{"request_id":"k","guest":"ann","nights":2,"meta":{"op":"x"}}`).is(history.Committed, 201)
	id := x.effect.ID
	equal(t, "the answer", x.Response().Body, `{"booking":{"nights":2,"reference":"BK-`+id+`"}}`)
	equal(t, "the aliases", fmt.Sprint(x.effect.Aliases), "[BK-"+id+"]")
	equal(t, "the parameters", fields.JSON(x.Call().Params), `{"guest":"ann","meta.op":"x","nights":"2","room":"suite"}`)
	g.do("POST /rooms/suite/bookings", "request_id=k&guest=bob").is(history.Mismatched, 409).has("error", "k is taken")

	for query, want := range map[string]int{
		"suite/bookings": 2, "attic/bookings": 0, "suite/bookings?guest=ann&sort=x&locale=en": 1, "suite/bookings?guest=bob": 0,
		"suite/bookings?meta[op]=x": 1, "suite/bookings?meta.op=y": 0, "suite/bookings?op=x": 1, "suite/bookings?night=2030-01-02": 1,
	} {
		equal(t, query, len(g.do("GET /rooms/"+query, "").json().Items("data")), want)
	}
	g.do("GET /bookings", "").has("results.0.id", "7", "total", "2", "next", "7")
	g.do("GET /bookings?starting_after=7", "").has("results.0.id", id, "next", "")
	g.do("GET /requests/k", "").has("found.id", id, "found.status", "held")
	g.do("GET /requests/j", "").is(history.Read, 404)
	g.do("GET /health", "").has("ok", "true")

	g.do("PATCH /bookings/7", `{"guest":"cy","request_id":"a"}`).is(history.Committed, 200).has("guest", "cy", "room", "suite")
	g.do("PATCH /bookings/7", `{"guest":"cy","request_id":"b"}`).is(history.Unchanged, 200)
	for range 2 {
		x = g.do("POST /bookings/7/remind", "").is(history.Committed, 200)
		equal(t, "the effect", fmt.Sprintln(x.effect.Kind, x.effect.Parent, x.effect.Update), "reminder 7 true\n")
	}
	equal(t, "a refund's parent", g.do("POST /refunds", "booking="+id).effect.Parent, id)
	x = g.do("DELETE /bookings/7", "").is(history.Committed, 204)
	equal(t, "the body and the event", x.Response().Body+eventTypes(x), "booking.deleted")
	g.do("DELETE /bookings/7", "").is(history.Invalid, 404)
	g.do("GET /orders", "").is(history.Invalid, 404)

	fresh := &rig{Destination: New(g.contract, g.options), t: t}
	fresh.do("GET /bookings/7", "").is(history.Read, 200).has("guest", "")
}

func TestObjectsThatNoRouteCreatesAreTakenToExist(t *testing.T) {
	g := newRig(t, `routes: [{update: "PUT /plans/{user}", effect: plan}, {delete: "DELETE /plans/{user}", effect: plan}]`)
	g.do("PUT /plans/ann", "{}").is(history.Committed, 200).has("user", "ann")
	g.do("PUT /plans/ann", "{}").is(history.Unchanged, 200)
	g.do("DELETE /plans/bob", "").is(history.Committed, 200)
	g.do("DELETE /plans/bob", "").is(history.Invalid, 404)
}

func TestAPutCreatesTheObjectThatItNamesOnce(t *testing.T) {
	g := newRig(t, `{key: none, routes: [{create: "PUT /files/{name}", effect: file}]}`)
	equal(t, "the id", g.do("PUT /files/a%2Fb", `{"n":1}`).is(history.Committed, 201).effect.ID, "a/b")
	g.do("PUT /files/a%2Fb", `{"n":1}`).is(history.Unchanged, 200)
}

func TestOwnRoutesAddToAProviders(t *testing.T) {
	g := newRig(t, "{like: stripe-v1, routes: [{create: POST /v1/transfers, effect: transfer}, {list: GET /v1/transfers}]}")
	g.do(pay, "amount=5&currency=usd").is(history.Committed, 200)
	g.do("POST /v1/transfers", `{"amount":5}`, keyHeader, "k", "Authorization", "").is(history.Committed, 201)
	g.lagging(ask("GET /v1/transfers", "")).is(history.Read, 200).has("data.0.amount", "5")
	form := strings.ReplaceAll("--b\nContent-Disposition: form-data; name=\"amount\"\n\n6\n--b--\n", "\n", "\r\n")
	g.do("POST /v1/transfers", form, keyHeader, "k", "Content-Type", "multipart/form-data; boundary=b").
		is(history.Mismatched, 400).has("error.type", "idempotency_error")
	newRig(t, "stripe-v1").do("POST /v1/transfers", "").is(history.Invalid, 404)
}
