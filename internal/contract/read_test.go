package contract

import (
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// read lays a contract over a provider that has a key, a write, and a search that lags by an hour.
func read(text string) (Contract, error) {
	node, err := yamlfile.Parse([]byte(text))
	if err != nil {
		return Contract{}, err
	}
	return Read(node, "", ".", func(string) (Contract, error) {
		const file = "contract: {key: {header: Key, max_length: 9}, retention: 2h, lag: 1h}"
		return ReadBuiltin("shop", []byte(file), Provider{Writes: true, Lags: true, OptionalSuffix: ".json"})
	})
}

func mustRead(t *testing.T, text string) Contract {
	t.Helper()
	c, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAContractKeepsWhatItDoesNotOverride(t *testing.T) {
	c := mustRead(t, "{like: shop, name: mine, key: {field: meta.key}}")
	if c.Name != "mine" || c.Like != "shop" || c.Key.Place() != "the meta.key field" || c.Key.MaxLength != 9 || c.Retention != 2*time.Hour {
		t.Errorf("got %+v", c)
	}
}

func TestARouteIsReadInOneSpelling(t *testing.T) {
	c := mustRead(t, `routes: [{create: POST /rooms, effect: room}, {update: "post  /rooms//:room/clean.json?fast=1", effect: cleaning}]`)
	if r := c.Routes[1]; r.Verb != Update || r.Name != "POST /rooms/{room}/clean" || r.Object != "room" || !r.Creatable {
		t.Errorf("got %+v", r)
	}
}

func TestAListTakesOnlyALagThatItsOwnContractStates(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"routes: [{list: GET /a}, {create: POST /a, effect: a}]":                   0,
		"lag: 1m\nroutes: [{list: GET /a}, {create: POST /a, effect: a}]":          time.Minute,
		"lag: 1m\nroutes: [{list: GET /a, lag: 5s}, {create: POST /a, effect: a}]": 5 * time.Second,
	} {
		c := mustRead(t, text)
		if got := c.LagOf(c.Routes[0]); got != want {
			t.Errorf("%s: the lag is %s, want %s", text, got, want)
		}
	}
}

// FuzzRead checks that a refusal names its line, and that every route that is taken matches its own name.
func FuzzRead(f *testing.F) {
	f.Add(`routes: [{create: "POST /a/{b}", effect: a, each: ., when: {c: ^d}, respond: ["${id}"]}, {call: GET /e/:f}]`)
	f.Add("key: {field: a.b}\nscope: [c]\nmismatch: {status: 409}\nroutes: [{delete: DELETE /a, effect: a}]\nobjects: {a: [{id: 1}]}")
	f.Add(`routes: [{create: POST /a, effect: a, ids: uuid, convert: {b: list}}, {list: GET|POST /a, filters: {q: {field: b, is: search, terms: {c: d}}}}]`)
	f.Add("routes: [{call: !!binary R0VUIC//}]")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := yamlfile.Parse([]byte(text)); err != nil {
			return
		}
		c, err := read(text)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("the refusal has no line: %v", err)
		}
		for _, r := range c.Routes {
			if !Pattern(r.Name).MatchString(r.Name) {
				t.Errorf("%s does not match itself", r.Name)
			}
		}
	})
}
