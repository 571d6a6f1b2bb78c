// Package fake is the key engine of the fake destinations. A contract says how it treats keys, and a provider
// gives it a wire format and routes. It knows nothing of workers or rules.
//
// To add a provider, write a package with a provider.Dialect and its contract, and list it in dialects.
// One that needs no code is a file in builtin, which is listed there too.
package fake

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/resource"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Contract is a destination's terms, with the provider and the routes that serve them. It is immutable once loaded.
type Contract struct {
	terms      contract.Contract
	source     []byte
	dialect    *provider.Dialect
	translator Translator
	routes     []route
	// file is what errors call the contract's own file. It is empty for one that is written in the config.
	file string
	// spellings are the kinds that a config's destinations make. Join sets them.
	spellings []string
}

// newContract puts the contract's own routes after the provider's.
func newContract(t contract.Contract, dialect *provider.Dialect) *Contract {
	c := &Contract{terms: t, dialect: dialect}
	for _, served := range dialect.Routes {
		r := newRoute(served)
		if served.Lags {
			r.lag = t.Lag
		}
		c.routes = append(c.routes, r)
	}
	for _, own := range t.Routes {
		r := newRoute(resource.Serve(&t, own))
		r.own, r.lag = &own, t.LagOf(own)
		if own.Verb == contract.Call {
			r.class = history.Plain
		}
		c.routes = append(c.routes, r)
	}
	return c
}

// Name is unique among a config's destinations.
func (c *Contract) Name() string { return c.terms.Name }

func (c *Contract) isBuiltin() bool { return c.terms.Like == "" }

// Summary describes the destination in one line.
func (c *Contract) Summary() string { return c.terms.Summary }

// Source is the text of the contract's own file, and the digest of its OpenAPI file, where it has those.
func (c *Contract) Source() []byte { return slices.Concat(c.source, c.terms.OpenAPI.Digest) }

// Notes tell the user of the routes that the contract's OpenAPI file could not give.
func (c *Contract) Notes() []string { return c.terms.OpenAPI.Notes() }

// Hosts are the provider's host names, as path.Match patterns.
func (c *Contract) Hosts() []string { return slices.Clone(c.terms.Hosts) }

// Serves reports whether some route has a method and a path.
func (c *Contract) Serves(method, path string) bool {
	return slices.ContainsFunc(c.routes, func(r route) bool { return r.pattern.MatchString(method + " " + path) })
}

// SendsWebhooks reports whether commits come with events.
func (c *Contract) SendsWebhooks() bool { return c.terms.Webhooks != contract.NoWebhooks }

// Facts is what the rules need to know.
func (c *Contract) Facts() history.Contract {
	findable := c.kindsOf(func(r route) bool { return r.Lists && r.lag == 0 })
	var unlisted []string
	for _, made := range c.terms.Routes {
		shows := func(r route) bool {
			return r.Lists && (r.own == nil && r.Kind == made.Effect || r.own != nil && r.own.Object == made.Object)
		}
		if made.Verb == contract.Create && slices.Contains(findable, made.Effect) && !slices.ContainsFunc(c.routes, shows) {
			unlisted = append(unlisted, made.Name)
		}
	}
	return history.Contract{
		Name:      c.terms.Name,
		Own:       !c.isBuiltin(),
		Key:       c.terms.Key.Place(),
		Keyless:   c.keylessWrites(),
		Retention: c.terms.Retention.Seconds(),
		Findable:  findable,
		Unlisted:  unlisted,
		Kinds:     c.kindFacts(),
	}
}

// keylessWrites leaves out a name that is shared with a route which does read the key.
func (c *Contract) keylessWrites() (names []string) {
	if !c.terms.Key.Exists() {
		return nil
	}
	for _, write := range c.Routes() {
		method, _, hasMethod := strings.Cut(write.Name, " ")
		if !hasMethod {
			method = http.MethodPost // an action of AWS
		}
		readsKey := func(r route) bool { return r.Name == write.Name && r.keyUse() == "" && c.terms.Key.Covers(method) }
		if write.Class == history.Write && !slices.ContainsFunc(c.routes, readsKey) {
			names = append(names, write.Name)
		}
	}
	return names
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
		replaces := func(other route) bool { return other.own != nil && other.Name == r.Name && len(other.when()) == 0 }
		replaced := r.own == nil && slices.ContainsFunc(c.routes, replaces)
		if info := (RouteInfo{Name: r.Name, Class: r.class}); !replaced && !slices.Contains(routes, info) {
			routes = append(routes, info)
		}
	}
	return routes
}

// Lag is how long look-ups may lag; 0 if none of them may.
func (c *Contract) Lag() time.Duration {
	var longest time.Duration
	for _, r := range c.routes {
		longest = max(longest, r.lag)
	}
	return longest
}

// Paged reports whether some list comes in pages.
func (c *Contract) Paged() bool { return c.largestPage() > 0 }

func (c *Contract) largestPage() int {
	largest := 0
	for _, r := range c.routes {
		largest = max(largest, r.LargestPage)
	}
	return largest
}
