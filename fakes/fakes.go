// Package fakes lets a Go test use one of retrydrill's fake destinations without the harness,
// and lets another module add a destination that speaks its own wire format.
package fakes

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// WebhookSecret signs every Fake's webhooks.
const WebhookSecret = "whsec_cmV0cnlkcmlsbC1mYWtlLXNlY3JldC0wMDAx"

// Fake is one destination with its own keys and objects. Serve it with httptest.NewServer.
// It injects no faults, and its look-ups never lag. It is safe for concurrent use.
type Fake struct {
	destination *fake.Destination
	advanced    atomic.Int64

	mu      sync.Mutex
	effects []Effect
	events  []fake.Event
}

// Effect is something that a Fake committed.
type Effect struct {
	// Kind is "payment", "message" and so on, or the effect of a contract's route.
	Kind string
	ID   string
	// Key is the idempotency key, if there was one.
	Key string
	// Params are the request's other parameters, under dotted names such as "metadata.order".
	// In a batch they are the element's own, laid over those outside the array.
	Params map[string]string
}

// Webhook is one signed event, as the provider would POST it.
type Webhook struct {
	Header http.Header
	Body   []byte
}

// New returns an empty destination. It takes what a config's `destination` does, but for a list:
// a name such as "stripe-v1", the path of a contract file, or a contract's YAML.
func New(destination string) (*Fake, error) {
	contract, err := load(destination)
	if err != nil {
		return nil, fmt.Errorf("reading the destination: %w", err)
	}
	f := &Fake{}
	elapsed := func() time.Duration { return time.Duration(f.advanced.Load()) }
	f.destination = fake.New(contract, fake.Options{
		Now:     func() time.Time { return time.Now().Add(elapsed()) },
		Elapsed: elapsed, Seed: rand.Uint64(), WebhookSecret: WebhookSecret,
	})
	return f, nil
}

func load(destination string) (*fake.Contract, error) {
	node, err := yamlfile.Parse([]byte(destination))
	if err != nil {
		return nil, err
	}
	contracts, err := fake.Load(node, ".")
	if err != nil {
		return nil, err
	}
	if len(contracts) > 1 {
		return nil, errors.New("a Fake is one destination; make one for each in the list")
	}
	return contracts[0], nil
}

// ServeHTTP answers as the provider would.
func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := f.destination.Receive(r)
	if x.Begin(false) {
		f.commit(x)
	}
	response := x.Response()
	for name, value := range response.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(response.Status)
	// A client that has gone away is not the destination's concern.
	_, _ = io.WriteString(w, response.Body)
}

func (f *Fake) commit(x *fake.Exchange) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, effect := range x.Commit() {
		params := effect.Params
		if params == nil {
			params = x.Call().Params
		}
		f.effects = append(f.effects, Effect{Kind: effect.Kind, ID: effect.ID, Key: x.Call().Key, Params: params})
	}
	f.events = append(f.events, x.Events()...)
}

// Pay plays the customer. It pays the last open Checkout Session whose id or URL is in a text, such as a reply of the code
// under test. Under `payer: true` it pays an intent too, given its id or client secret.
func (f *Fake) Pay(shown string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	paid, ok := f.destination.Pay(f.destination.Offer(shown))
	if !ok {
		return errors.New("the text names no open Checkout Session and, under payer: true, no unconfirmed intent")
	}
	for _, effect := range paid.Effects {
		f.effects = append(f.effects, Effect{Kind: effect.Kind, ID: effect.ID, Params: paid.Call.Params})
	}
	f.events = append(f.events, paid.Events...)
	return nil
}

// Advance moves the destination's clock. Keys expire by nothing else.
func (f *Fake) Advance(by time.Duration) { f.advanced.Add(int64(by)) }

// Effects returns what has been committed so far, in order.
func (f *Fake) Effects() []Effect {
	f.mu.Lock()
	defer f.mu.Unlock()
	effects := slices.Clone(f.effects)
	for i := range effects {
		effects[i].Params = maps.Clone(effects[i].Params)
	}
	return effects
}

// Webhooks returns the events of the effects so far, in order. They are signed at the real time,
// not the destination's, so that a verifier accepts them after Advance.
func (f *Fake) Webhooks() []Webhook {
	f.mu.Lock()
	defer f.mu.Unlock()
	webhooks := make([]Webhook, len(f.events))
	for i, event := range f.events {
		webhooks[i].Header, webhooks[i].Body = event.Sign(time.Now())
	}
	return webhooks
}
