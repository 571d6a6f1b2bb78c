// Package faketest lets the tests of the engine and of each provider send requests to a destination, and check its answers.
package faketest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// KeyHeader is where most destinations read their key.
const KeyHeader = "Idempotency-Key"

// Epoch is the time at which every destination starts.
var Epoch = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// Rig is a destination whose clock a test moves.
type Rig struct {
	*fake.Destination
	t        testing.TB
	Contract *fake.Contract
	Options  fake.Options
	elapsed  atomic.Int64
}

// Load reads the YAML of a config's `destination`.
func Load(text, dir string) ([]*fake.Contract, error) {
	node, err := yamlfile.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return fake.Load(node, dir)
}

// New takes a name or a contract's YAML.
func New(t testing.TB, destination string) *Rig {
	t.Helper()
	contracts, err := Load(destination, ".")
	if err != nil {
		t.Fatal(err)
	}
	g := &Rig{t: t, Contract: contracts[0]}
	elapsed := func() time.Duration { return time.Duration(g.elapsed.Load()) }
	g.Options = fake.Options{
		Now: func() time.Time { return Epoch.Add(elapsed()) }, Elapsed: elapsed, Seed: 1, WebhookSecret: "whsec_c2VjcmV0",
	}
	g.Destination = fake.New(g.Contract, g.Options)
	return g
}

// Advance moves the clock.
func (g *Rig) Advance(by time.Duration) { g.elapsed.Add(int64(by)) }

// Ask builds a request as curl would: "POST /path", a body labelled as a form, and headers as names and values.
// An empty value removes the header.
func Ask(endpoint, body string, header ...string) *http.Request {
	method, target, _ := strings.Cut(endpoint, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer anything")
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		r.Header.Del(header[i])
		if header[i+1] != "" {
			r.Header.Set(header[i], header[i+1])
		}
	}
	return r
}

// Exchange is an exchange with checks on its answer. Each ends the test if it fails.
type Exchange struct {
	*fake.Exchange
	t       testing.TB
	Effects []history.Effect
	// Effect is the first of effects, if there is one.
	Effect history.Effect
}

// Arrived returns an exchange that has not begun.
func (g *Rig) Arrived(r *http.Request) Exchange { return Exchange{Exchange: g.Receive(r), t: g.t} }

// Run takes a request through to its answer, with no fault.
func (g *Rig) Run(r *http.Request) Exchange {
	x := g.Arrived(r)
	if x.Begin(false) {
		x.Effects = x.Commit()
	}
	if len(x.Effects) > 0 {
		x.Effect = x.Effects[0]
	}
	return x
}

// Do runs the request that Ask builds.
func (g *Rig) Do(endpoint, body string, header ...string) Exchange {
	return g.Run(Ask(endpoint, body, header...))
}

// Lagging answers a look-up with lag switched on.
func (g *Rig) Lagging(r *http.Request) Exchange {
	x := g.Arrived(r)
	x.Begin(true)
	return x
}

// Begun returns a write that has taken its key.
func (g *Rig) Begun(r *http.Request) Exchange {
	g.t.Helper()
	x := g.Arrived(r)
	if !x.Begin(false) {
		g.t.Fatalf("the write was answered at once: %s %+v", x.Outcome(), x.Response())
	}
	return x
}

// Is checks the outcome and the status.
func (x Exchange) Is(outcome history.Outcome, status int) Exchange {
	x.t.Helper()
	if x.Outcome() != outcome || x.Response().Status != status {
		x.t.Fatalf("%s: got %s %d, want %s %d\n%s", x.Call().URL, x.Outcome(), x.Response().Status, outcome, status, x.Response().Body)
	}
	return x
}

// Says checks that the body holds a text.
func (x Exchange) Says(text string) Exchange {
	x.t.Helper()
	if !strings.Contains(x.Response().Body, text) {
		x.t.Fatalf("%s: the answer lacks %q:\n%s", x.Call().URL, text, x.Response().Body)
	}
	return x
}

// JSON decodes the body.
func (x Exchange) JSON() fields.Map {
	x.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(x.Response().Body))
	decoder.UseNumber()
	var body fields.Map
	if err := decoder.Decode(&body); err != nil {
		x.t.Fatalf("%v: %s", err, x.Response().Body)
	}
	return body
}

// Has checks dotted paths of the JSON body against values, given in turn.
func (x Exchange) Has(pathsAndValues ...string) Exchange {
	x.t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		if got := x.JSON().Text(pathsAndValues[i]); got != pathsAndValues[i+1] {
			x.t.Fatalf("%s: %s is %q, want %q\n%s", x.Call().URL, pathsAndValues[i], got, pathsAndValues[i+1], x.Response().Body)
		}
	}
	return x
}

// Equal ends the test unless the values are equal.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// EventTypes lists the types of the events, with spaces between.
func (x Exchange) EventTypes() string {
	var types []string
	for _, e := range x.Events() {
		types = append(types, e.Type)
	}
	return strings.Join(types, " ")
}
