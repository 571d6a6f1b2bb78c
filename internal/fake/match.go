package fake

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// route is a provider's route or a contract's own, ready to be matched.
type route struct {
	providerRoute
	class   history.Class
	pattern *regexp.Regexp
	lag     time.Duration
	// own is set on a route that the contract describes. Only such a one has conditions.
	own  bool
	when contract.Conditions
}

func newRoute(served providerRoute) route {
	r := route{providerRoute: served, class: history.Lookup, pattern: contract.Pattern(served.name)}
	if served.write != nil {
		r.class = history.Write
	}
	return r
}

// resolve fills a request's fields and finds its route, which is nil if there is none.
// A contract's own routes take any body, whatever provider it is like.
func (c *Contract) resolve(r *request, from *http.Request) (*route, *refusal) {
	r.path = strings.TrimSuffix(r.path, c.dialect.optionalSuffix)
	if c.translator.Decode != nil {
		refused := c.translator.decode(r, from)
		return c.match(r), refused
	}
	if refused := decompress(r); refused != nil {
		return c.match(r), refused
	}
	if c.describes(r) {
		refused := decodeAny(r)
		if to := c.match(r); to != nil && to.own {
			return to, refused
		}
		r.fields = fields.Map{}
	}
	refused := c.dialect.decode(r)
	return c.match(r), refused
}

// describes reports whether one of the contract's own routes has the request's method and path.
func (c *Contract) describes(r *request) bool {
	return slices.ContainsFunc(c.routes, func(to route) bool { return to.own && to.pattern.MatchString(r.endpoint()) })
}

func (c *Contract) match(r *request) *route {
	var best *route
	for i := range c.routes {
		if candidate := &c.routes[i]; candidate.fits(r) && (best == nil || candidate.outranks(best)) {
			best = candidate
		}
	}
	return best
}

func (to *route) fits(r *request) bool {
	if !strings.Contains(to.name, " ") {
		return to.name == r.action
	}
	if !to.pattern.MatchString(r.endpoint()) {
		return false
	}
	if len(to.when) == 0 {
		return true
	}
	bound := *r
	to.bind(&bound)
	return to.when.MetBy(bound.parameters())
}

// outranks prefers the route with fewer path parameters, so that /search wins over /{id}. Among equals the first
// with conditions wins, and otherwise the last, so that a contract's own route wins over the provider's.
func (to *route) outranks(earlier *route) bool {
	if to.pattern.NumSubexp() != earlier.pattern.NumSubexp() {
		return to.pattern.NumSubexp() < earlier.pattern.NumSubexp()
	}
	return len(earlier.when) == 0
}
