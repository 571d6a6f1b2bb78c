package fake

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Options tie a destination to its trial.
type Options struct {
	// Now gives the timestamps in objects and the Date header.
	Now func() time.Time
	// Elapsed is the only clock by which keys expire and lag runs out.
	Elapsed func() time.Duration
	// Seed decides the ids.
	Seed uint64
	// WebhookSecret is "whsec_" and standard base64. Each provider's scheme uses it in its own way.
	WebhookSecret string
	// Payer stands for `payer` in a contract that does not state it.
	Payer bool
}

// Destination is one fake with its own keys and objects. It starts no goroutine and is safe for concurrent use.
type Destination struct {
	contract *Contract
	secret   string
	payer    bool
	received atomic.Int64

	mu    sync.Mutex
	keys  map[scopedKey]*keyRecord
	store store.Store
}

// New returns a destination that holds nothing but the contract's existing objects.
func New(c *Contract, o Options) *Destination {
	d := &Destination{contract: c, secret: o.WebhookSecret, payer: *cmp.Or(c.terms.Payer, &o.Payer), keys: map[scopedKey]*keyRecord{}}
	d.store = store.Store{Now: o.Now, Elapsed: o.Elapsed, Seed: o.Seed, Name: c.terms.Name}
	for _, existing := range c.terms.Objects {
		// Loading the contract has tried them all.
		_ = c.place(&d.store, existing)
	}
	return d
}

// Crowd puts other people's objects before and after each object committed so far, enough to push it off
// the first page of any list, in either order. They make no effects and no webhooks. They have the real
// object's fields, so that a client can parse them, and none of the values that identify it.
func (d *Destination) Crowd() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.store.Crowd(max(d.contract.largestPage(), 10) + 1)
}

// Receive reads, routes and parses a request. It changes no key and no object.
func (d *Destination) Receive(from *http.Request) *Exchange {
	c := d.contract
	r, unreadable := readRequest(from, d.store.Digest("request", int(d.received.Add(1)))[:32])
	to, undecodable := c.resolve(r, from)
	x := &Exchange{destination: d, request: r, route: to, malformed: cmp.Or(unreadable, undecodable)}
	x.call = history.Call{
		Class: history.Unrouted, Route: cmp.Or(r.Action, r.Endpoint()),
		Method: from.Method, URL: from.URL.RequestURI(), Header: map[string]string{}, Body: string(r.Body),
	}
	for name, values := range from.Header {
		x.call.Header[http.CanonicalHeaderKey(name)] = strings.Join(values, ", ")
	}
	if x.route == nil {
		return x
	}
	x.route.bind(r)
	c.takeToken(r)
	r.Payer = d.payer
	x.call.Class, x.call.Route, x.call.Kind = x.route.class, x.route.Name, x.route.Kind
	if x.route.Batch != nil {
		x.readBatch()
	} else if x.route.Write != nil {
		x.readWrite()
	}
	if x.route.Entries != nil {
		x.call.Entries = x.route.Entries(r)
	}
	return x
}

// readWrite separates a write's key from its parameters.
func (x *Exchange) readWrite() {
	c, r := x.destination.contract, x.request
	params := r.Parameters()
	use := x.route.keyUse()
	r.KeyField = c.terms.Key.Field
	if use != contract.IgnoresKey {
		r.Key = c.keyOf(r, params)
	}
	// To a route that does not take it, a key is a parameter that names an object.
	if use == "" {
		x.key, x.call.Key = c.scopeOf(r, params), r.Key
		params.Remove(r.KeyField)
	}
	x.fingerprint = cmp.Or(r.Action, x.route.Name) + " " + fields.JSON(params)

	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		isRead := strings.EqualFold(name, c.terms.Key.Header) && c.terms.Key.Covers(r.Method) && use != contract.IgnoresKey
		if keyLike.MatchString(name) && !isRead {
			x.call.IgnoredKey = r.Header.Get(name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if keyLike.MatchString(name) && params.Child(name) == nil && name != r.KeyField {
			x.call.IgnoredKey = params.Text(name)
			delete(params, name)
		}
	}
	r.Content = params
	if flat, ok := params.Flatten(); ok {
		x.call.Params = flat
	} else {
		x.malformed = provider.Invalidf("The parameters are nested too deeply.")
	}
}

// keyLike leaves out X-Request-Id, which more often traces a request than deduplicates it.
var keyLike = regexp.MustCompile(`(?i)idempoten|dedup(e|lication)?[-_]?(id|key|token)|^client[-_]?token$|^(paypal|repeatability)-request-id$`)

// LooksLikeKey reports whether a header or a field has a name that idempotency keys usually have.
func LooksLikeKey(name string) bool { return keyLike.MatchString(name) }
