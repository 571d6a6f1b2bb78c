package fake_test

import (
	"fmt"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestACallHasNoEffectAndReadsNoKey(t *testing.T) {
	g := faketest.New(t, `
like: ietf
routes:
  - {create: POST /oauth, effect: grant}
  - {call: POST /oauth/token, required: [scope], respond: {access_token: abc, scope: "${scope}"}}
  - {call: GET /ping}`)
	for _, scope := range []string{"read", "write"} {
		x := g.Do("POST /oauth/token", "scope="+scope, faketest.KeyHeader, "k").Is(history.Unchanged, 200).Has("access_token", "abc", "scope", scope)
		faketest.Equal(t, "the class", x.Call().Class, history.Plain)
		faketest.Equal(t, "the key and the kind", x.Call().Key+x.Call().Kind, "")
	}
	g.Do("POST /oauth/token", "").Is(history.Invalid, 400).Says("scope")
	faketest.Equal(t, "the default answer", g.Do("GET /ping", "").Is(history.Unchanged, 200).Response().Body, "{}")
	faketest.Equal(t, "objects", len(g.Objects()), 0)

	x := g.Arrived(faketest.Ask("GET /ping", ""))
	x.Refuse(history.Unavailable)
	x.Is(history.Unavailable, 503)
}

func TestTheFirstRouteThatMatchesIsTaken(t *testing.T) {
	g := faketest.New(t, `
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
		call := g.Do("POST /graphql", body).Call()
		faketest.Equal(t, body, fmt.Sprintf("%s %s", call.Class, call.Kind), want)
	}
	faketest.Equal(t, "the routes", fmt.Sprint(g.Contract.Routes()), "[{POST /graphql write} {POST /graphql call}]")
}

func TestARequestThatMatchesNoWhenIsToldSo(t *testing.T) {
	g := faketest.New(t, `routes: [{create: "POST /{room}/notes", when: {room: ^a, live: true, text: ""}, effect: note}]`)
	g.Do("POST /attic/notes?live=true", `{"text":""}`).Is(history.Committed, 201)
	g.Do("POST /attic/notes?live=true", "").Is(history.Invalid, 404).Says("`when`")
	g.Do("POST /hall/notes?live=true", `{"text":""}`).Is(history.Invalid, 404).Says("`when`")
	g.Do("POST /attic/notes?live=true", `{"text":`).Is(history.Invalid, 400).Says("not valid JSON")
}

func TestARequestThatMatchesNoWhenGoesToTheProvider(t *testing.T) {
	g := faketest.New(t, `{like: stripe-v1, routes: [{call: POST /v1/charges, when: {amount: ^0$}}]}`)
	g.Do("POST /v1/charges", "amount=0&currency=usd").Is(history.Unchanged, 200)
	g.Do("POST /v1/charges", "amount=5&currency=usd").Is(history.Committed, 200).Has("object", "charge")
	g.Do("POST /v1/charges", `{"amount":5}`).Is(history.Invalid, 400).Says("form-encoded")
}
