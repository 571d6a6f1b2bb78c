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
	// own is set on a route that the contract describes. Only such a one has conditions.
	own  bool
	when contract.Conditions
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
	if refused := decompress(r); refused != nil {
		return c.match(r), refused
	}
	if c.describes(r) {
		refused := provider.DecodeAny(r)
		if to := c.match(r); to != nil && to.own {
			return to, refused
		}
		r.Fields = fields.Map{}
	}
	refused := c.dialect.Decode(r)
	return c.match(r), refused
}

// describes reports whether one of the contract's own routes has the request's method and path.
func (c *Contract) describes(r *provider.Request) bool {
	return slices.ContainsFunc(c.routes, func(to route) bool { return to.own && to.pattern.MatchString(r.Endpoint()) })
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
	if len(to.when) == 0 {
		return true
	}
	bound := *r
	to.bind(&bound)
	return to.when.MetBy(bound.Parameters())
}

// outranks prefers the route with fewer path parameters, so that /search wins over /{id}. Among equals the first
// with conditions wins, and otherwise the last, so that a contract's own route wins over the provider's.
func (to *route) outranks(earlier *route) bool {
	if to.pattern.NumSubexp() != earlier.pattern.NumSubexp() {
		return to.pattern.NumSubexp() < earlier.pattern.NumSubexp()
	}
	return len(earlier.when) == 0
}
