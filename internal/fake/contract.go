// Package fake holds the fake destinations: one idempotency engine, driven by a contract (data),
// and one thin dialect (the wire format and the routes) per provider. It knows nothing of workers or rules.
package fake

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Contract says how a destination treats keys and which routes it has. It is immutable once loaded.
type Contract struct {
	name, summary string
	hosts         []string
	source        []byte
	dialect       *dialect
	translator    Translator

	key       keyRule
	retention time.Duration // 0 if keys never expire
	// A success is always stored under its key; these say what else is.
	storesDeclines, storesErrors bool
	replay                       replayRule
	mismatch, inFlight, decline  answerRule

	lag      time.Duration // of the routes that may lag and do not name their own
	webhooks scheme
	routes   []route
	existing []existingObject
}

// keyRule says where the key goes and how far it reaches. With neither header nor field there are no keys.
type keyRule struct {
	header, field string
	required      bool
	fromContent   bool // a missing key is derived from what is sent
	maxLength     int
	methods       []string // empty for every write
	perEndpoint   bool
	per           []string // parameters or headers, each value of which has keys of its own
}

func (k keyRule) exists() bool { return k.header != "" || k.field != "" }

func (k keyRule) place() string {
	switch {
	case k.header != "":
		return "the " + k.header + " header"
	case k.field != "":
		return "the " + k.field + " field"
	}
	return ""
}

// replayRule says how a replay differs from the first answer.
type replayRule struct {
	Header string `yaml:"header"`
	Value  string `yaml:"value"`
	Status int    `yaml:"status"`
	// Current shows the object as it is now instead of the stored body.
	Current bool `yaml:"current"`
}

// answerRule is a refusal with a status, or else a replay.
type answerRule struct {
	replays bool
	status  int
	respond *template
}

// existingObject is there before the trial.
type existingObject struct {
	kind   string
	fields fields.Map
}

// Name is unique among a config's destinations.
func (c *Contract) Name() string { return c.name }

// Summary describes the destination in one line.
func (c *Contract) Summary() string { return c.summary }

// Source is the text of the contract's own file, if it has one.
func (c *Contract) Source() []byte { return c.source }

// Hosts are the provider's host names, as path.Match patterns.
func (c *Contract) Hosts() []string { return slices.Clone(c.hosts) }

// SendsWebhooks reports whether commits come with events.
func (c *Contract) SendsWebhooks() bool { return c.webhooks != noWebhooks }

// Facts is what the rules need to know.
func (c *Contract) Facts() history.Contract {
	return history.Contract{
		Name:      c.name,
		Key:       c.key.place(),
		Retention: c.retention.Seconds(),
		Findable:  c.kindsOf(func(r route) bool { return r.lists && c.lagOf(&r) == 0 }),
	}
}

// RouteInfo describes one route of a contract.
type RouteInfo struct {
	// Name is what history.Call.Route says of a request to it.
	Name  string
	Class history.Class
}

// Routes lists every route. A contract's own route replaces the provider's of the same name, unless it has a `when`.
// Routes that differ only in their `when` share a name, and are listed once for each class.
func (c *Contract) Routes() []RouteInfo {
	var routes []RouteInfo
	for _, r := range c.routes {
		replaces := func(other route) bool { return other.own && other.name == r.name && len(other.when) == 0 }
		replaced := !r.own && slices.ContainsFunc(c.routes, replaces)
		if info := (RouteInfo{Name: r.name, Class: r.class()}); !replaced && !slices.Contains(routes, info) {
			routes = append(routes, info)
		}
	}
	return routes
}

// Kinds lists the kinds of effect that the routes can make.
func (c *Contract) Kinds() []string {
	return c.kindsOf(func(r route) bool { return r.write != nil })
}

func (c *Contract) kindsOf(counts func(route) bool) []string {
	var kinds []string
	for _, r := range c.routes {
		if r.kind != "" && counts(r) && !slices.Contains(kinds, r.kind) {
			kinds = append(kinds, r.kind)
		}
	}
	return kinds
}

// Lag is how long look-ups may lag; 0 if none of them may.
func (c *Contract) Lag() time.Duration {
	var longest time.Duration
	for i := range c.routes {
		longest = max(longest, c.lagOf(&c.routes[i]))
	}
	return longest
}

func (c *Contract) lagOf(r *route) time.Duration {
	if r.lags {
		return c.lag
	}
	return r.ownLag
}

// Paged reports whether some list comes in pages.
func (c *Contract) Paged() bool { return c.largestPage() > 0 }

func (c *Contract) largestPage() int {
	largest := 0
	for _, r := range c.routes {
		largest = max(largest, r.largestPage)
	}
	return largest
}
