package fake

import (
	"fmt"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
)

func TestACallHasNoEffectAndReadsNoKey(t *testing.T) {
	g := newRig(t, `
like: ietf
routes:
  - {create: POST /oauth, effect: grant}
  - {call: POST /oauth/token, required: [scope], respond: {access_token: abc, scope: "${scope}"}}
  - {call: GET /ping}`)
	for _, scope := range []string{"read", "write"} {
		x := g.do("POST /oauth/token", "scope="+scope, keyHeader, "k").is(history.Unchanged, 200).has("access_token", "abc", "scope", scope)
		equal(t, "the class", x.Call().Class, history.Plain)
		equal(t, "the key and the kind", x.Call().Key+x.Call().Kind, "")
	}
	g.do("POST /oauth/token", "").is(history.Invalid, 400).says("scope")
	equal(t, "the default answer", g.do("GET /ping", "").is(history.Unchanged, 200).Response().Body, "{}")
	equal(t, "objects", len(g.store.Everything()), 0)

	x := ended{Exchange: g.Receive(ask("GET /ping", "")), t: t}
	x.Refuse(history.Unavailable)
	x.is(history.Unavailable, 503)
}

func TestTheFirstRouteThatMatchesIsTaken(t *testing.T) {
	g := newRig(t, `
routes:
  - {create: POST /graphql, when: {query: ^mutation, variables.amount: ^-}, effect: refund}
  - {create: POST /graphql, when: {query: ^mutation}, effect: payment}
  - {call: POST /graphql}`)
	for body, want := range map[string]string{
		`{"query":"mutation Pay","variables":{"amount":-5}}`: "write refund",
		`{"query":"mutation Pay","variables":{"amount":5}}`:  "write payment",
		`query=mutation+Pay`:             "write payment",
		`{"query":"query { mutation }"}`: "call ",
		``:                               "call ",
	} {
		call := g.do("POST /graphql", body).Call()
		equal(t, body, fmt.Sprintf("%s %s", call.Class, call.Kind), want)
	}
	equal(t, "the routes", fmt.Sprint(g.contract.Routes()), "[{POST /graphql write} {POST /graphql call}]")
}

func TestARequestThatMatchesNoWhenIsToldSo(t *testing.T) {
	g := newRig(t, `routes: [{create: "POST /{room}/notes", when: {room: ^a, live: true, text: ""}, effect: note}]`)
	g.do("POST /attic/notes?live=true", `{"text":""}`).is(history.Committed, 201)
	g.do("POST /attic/notes?live=true", "").is(history.Invalid, 404).says("`when`")
	g.do("POST /hall/notes?live=true", `{"text":""}`).is(history.Invalid, 404).says("`when`")
	g.do("POST /attic/notes?live=true", `{"text":`).is(history.Invalid, 400).says("not valid JSON")
}

func TestARequestThatMatchesNoWhenGoesToTheProvider(t *testing.T) {
	g := newRig(t, `{like: stripe-v1, routes: [{call: POST /v1/charges, when: {amount: ^0$}}]}`)
	g.do("POST /v1/charges", "amount=0&currency=usd").is(history.Unchanged, 200)
	g.do("POST /v1/charges", "amount=5&currency=usd").is(history.Committed, 200).has("object", "charge")
	g.do("POST /v1/charges", `{"amount":5}`).is(history.Invalid, 400).says("form-encoded")
}
