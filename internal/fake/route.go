package fake

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

// route is one thing that a destination can be asked. It has either write or read.
type route struct {
	// name is a method and a path, "POST /v1/refunds/{id}", or the name of an action, "SendMessage".
	name    string
	pattern *regexp.Regexp
	kind    string
	// own is set on a route that a contract describes, and object is the kind of object that it acts on.
	own    bool
	object string

	// check validates parameters before the key is taken, so its refusals are never stored.
	check func(*request) *refusal
	// write changes nothing when it refuses.
	write func(*store, *request) (change, *refusal)
	// read changes nothing, and gives the same reply for the same store.
	read func(*store, *request) (reply, *refusal)

	lists       bool // it finds objects without their id
	lags        bool // by the contract's lag
	ownLag      time.Duration
	largestPage int
}

func (r *route) class() history.Class {
	if r.write != nil {
		return history.Write
	}
	return history.Lookup
}

// change is what a write did.
type change struct {
	// effect has no ID if nothing changed. Its Kind is the route's.
	effect history.Effect
	// answer shows the result as it is when called, to the first request or to a repeat.
	answer func(*request) reply
	events []Event
	silent bool // the provider has no event for it
	// object is what a Standard Webhooks event tells of.
	object *object
}

func created(o *object, answer func(*request) reply) change {
	return change{effect: history.Effect{ID: o.id}, answer: answer, object: o}
}

func updated(o *object, answer func(*request) reply) change {
	return change{effect: history.Effect{ID: o.id, Parent: o.id, Update: true}, answer: answer, object: o}
}

var pathParameter = regexp.MustCompile(`\{([^{}/]+)\}`)

// compiled gives each route the pattern of its name.
func compiled(routes ...route) []route {
	for i, r := range routes {
		literals := pathParameter.Split(strings.TrimSuffix(r.name, "/"), -1)
		for j := range literals {
			literals[j] = regexp.QuoteMeta(literals[j])
		}
		routes[i].pattern = regexp.MustCompile("^" + strings.Join(literals, "([^/]+)") + "/?$")
	}
	return routes
}

func parameterNames(route string) []string {
	var names []string
	for _, match := range pathParameter.FindAllStringSubmatch(route, -1) {
		names = append(names, match[1])
	}
	return names
}

// decode fills a request's fields. A contract's own routes take any body, whatever provider it is like.
func (c *Contract) decode(r *request, from *http.Request) *refusal {
	r.path = strings.TrimSuffix(r.path, c.dialect.optionalSuffix)
	if c.translator.Decode != nil {
		return c.translator.decode(r, from)
	}
	if refused := r.decompress(); refused != nil {
		return refused
	}
	if to := c.match(r); to != nil && to.own {
		return decodeAny(r)
	}
	return c.dialect.decode(r)
}

// match finds the route of a request: of those that fit, the last with the fewest path parameters,
// so that /search wins over /{id}, and a contract's own route over the provider's.
func (c *Contract) match(r *request) *route {
	var best *route
	for i := range c.routes {
		candidate := &c.routes[i]
		fits := candidate.pattern.MatchString(r.endpoint())
		if isAction := !strings.Contains(candidate.name, " "); isAction {
			fits = candidate.name == r.action
		}
		if fits && (best == nil || candidate.pattern.NumSubexp() <= best.pattern.NumSubexp()) {
			best = candidate
		}
	}
	return best
}
