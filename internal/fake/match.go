package fake

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// route is a provider's route or a contract's own, ready to be matched.
type route struct {
	provider.Route
	class   history.Class
	pattern *regexp.Regexp
	lag     time.Duration
	// own is nil unless the contract describes the route.
	own *contract.Route
}

// when is empty for a provider's route.
func (to *route) when() contract.Conditions {
	if to.own == nil {
		return nil
	}
	return to.own.When
}

// keyUse is zero for a route that takes a key as the contract says.
func (to *route) keyUse() contract.KeyUse {
	if to.own == nil {
		return ""
	}
	return to.own.Key
}

func newRoute(served provider.Route) route {
	r := route{Route: served, class: history.Lookup, pattern: contract.Pattern(served.Name)}
	if served.Write != nil {
		r.class = history.Write
	}
	return r
}

// resolve fills a request's fields and finds its route, which is nil if there is none.
// A contract's own routes take any body, whatever provider it is like.
func (c *Contract) resolve(r *provider.Request, from *http.Request) (*route, *provider.Refusal) {
	r.Path = strings.TrimSuffix(r.Path, c.dialect.OptionalSuffix)
	if c.translator.Decode != nil {
		refused := c.translator.decode(r, from)
		return c.match(r), refused
	}
	c.settlePrefix(r)
	if refused := decompress(r); refused != nil {
		return c.match(r), refused
	}
	if c.describes(r) {
		refused := provider.DecodeAny(r)
		if to := c.match(r); to != nil && to.own != nil {
			return to, refused
		}
		r.Fields = fields.Map{}
	}
	refused := c.dialect.Decode(r)
	return c.match(r), refused
}

// settlePrefix adds or removes the optional prefix, if only that gives the path a route. Links keep one that is removed.
func (c *Contract) settlePrefix(r *provider.Request) {
	prefix := c.terms.OptionalPrefix
	if prefix == "" || c.describes(r) {
		return
	}
	other := *r
	if rest, has := strings.CutPrefix(r.Path, prefix); has {
		other.Path, other.Origin = rest, r.Origin+prefix
	} else {
		other.Path = prefix + r.Path
	}
	if c.describes(&other) {
		*r = other
	}
}

// describes reports whether one of the contract's own routes has the request's method and path.
func (c *Contract) describes(r *provider.Request) bool {
	return slices.ContainsFunc(c.routes, func(to route) bool { return to.own != nil && to.pattern.MatchString(r.Endpoint()) })
}

func (c *Contract) match(r *provider.Request) *route {
	var best *route
	for i := range c.routes {
		if candidate := &c.routes[i]; candidate.fits(r) && (best == nil || candidate.outranks(best)) {
			best = candidate
		}
	}
	return best
}

func (to *route) fits(r *provider.Request) bool {
	if !strings.Contains(to.Name, " ") {
		return to.Name == r.Action
	}
	if !to.pattern.MatchString(r.Endpoint()) {
		return false
	}
	if len(to.when()) == 0 {
		return true
	}
	bound := *r
	to.bind(&bound)
	params := bound.Parameters()
	for name := range to.when() {
		if header, ok := strings.CutPrefix(name, "header."); ok && !params.Has(name) {
			params[name] = fields.OrNull(r.Header.Get(header))
		}
	}
	return to.when().MetBy(params)
}

// outranks prefers the route with fewer path parameters, so that /search wins over /{id}. Among equals the first
// with conditions wins, and otherwise the last, so that a contract's own route wins over the provider's.
// It also wins over one that it inherits, whatever conditions that has.
func (to *route) outranks(earlier *route) bool {
	if to.pattern.NumSubexp() != earlier.pattern.NumSubexp() {
		return to.pattern.NumSubexp() < earlier.pattern.NumSubexp()
	}
	return len(earlier.when()) == 0 || earlier.own.Inherited && !to.own.Inherited
}
