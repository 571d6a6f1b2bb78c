package fake

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// rig is a destination whose clock a test moves.
type rig struct {
	*Destination
	t       testing.TB
	options Options
	elapsed atomic.Int64
}

func loadText(text, dir string) ([]*Contract, error) {
	node, err := yamlfile.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return Load(node, dir)
}

func newRig(t testing.TB, destination string) *rig {
	t.Helper()
	contracts, err := loadText(destination, ".")
	if err != nil {
		t.Fatal(err)
	}
	g := &rig{t: t}
	elapsed := func() time.Duration { return time.Duration(g.elapsed.Load()) }
	g.options = Options{
		Now: func() time.Time { return epoch.Add(elapsed()) }, Elapsed: elapsed, Seed: 1, WebhookSecret: "whsec_c2VjcmV0",
	}
	g.Destination = New(contracts[0], g.options)
	return g
}

func (g *rig) advance(by time.Duration) { g.elapsed.Add(int64(by)) }

// ask builds a request as curl would: "POST /path", a body labelled as a form, and headers as names and values.
func ask(endpoint, body string, header ...string) *http.Request {
	method, target, _ := strings.Cut(endpoint, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer anything")
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		if r.Header.Del(header[i]); header[i+1] != "" {
			r.Header.Set(header[i], header[i+1])
		}
	}
	return r
}

// ended is an exchange that is over.
type ended struct {
	*Exchange
	t       testing.TB
	effects []history.Effect
	// effect is the first of effects, if there is one.
	effect history.Effect
}

func (g *rig) run(r *http.Request) ended {
	x := ended{Exchange: g.Receive(r), t: g.t}
	if x.Begin(false) {
		x.effects = x.Commit()
	}
	if len(x.effects) > 0 {
		x.effect = x.effects[0]
	}
	return x
}

func (g *rig) do(endpoint, body string, header ...string) ended {
	return g.run(ask(endpoint, body, header...))
}

func (g *rig) lagging(r *http.Request) ended {
	x := ended{Exchange: g.Receive(r), t: g.t}
	x.Begin(true)
	return x
}

// begun returns a write that has taken its key.
func (g *rig) begun(r *http.Request) ended {
	g.t.Helper()
	x := ended{Exchange: g.Receive(r), t: g.t}
	if !x.Begin(false) {
		g.t.Fatalf("the write was answered at once: %s %+v", x.Outcome(), x.Response())
	}
	return x
}

func (x ended) is(outcome history.Outcome, status int) ended {
	x.t.Helper()
	if x.Outcome() != outcome || x.Response().Status != status {
		x.t.Fatalf("%s: got %s %d, want %s %d\n%s", x.Call().URL, x.Outcome(), x.Response().Status, outcome, status, x.Response().Body)
	}
	return x
}

func (x ended) says(text string) ended {
	x.t.Helper()
	if !strings.Contains(x.Response().Body, text) {
		x.t.Fatalf("%s: the answer lacks %q:\n%s", x.Call().URL, text, x.Response().Body)
	}
	return x
}

func (x ended) json() fields.Map {
	x.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(x.Response().Body))
	decoder.UseNumber()
	var body fields.Map
	if err := decoder.Decode(&body); err != nil {
		x.t.Fatalf("%v: %s", err, x.Response().Body)
	}
	return body
}

// has checks dotted paths of the JSON body against values, given in turn.
func (x ended) has(pathsAndValues ...string) ended {
	x.t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		if got := x.json().Text(pathsAndValues[i]); got != pathsAndValues[i+1] {
			x.t.Fatalf("%s: %s is %q, want %q\n%s", x.Call().URL, pathsAndValues[i], got, pathsAndValues[i+1], x.Response().Body)
		}
	}
	return x
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
