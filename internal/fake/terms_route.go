package fake

import (
	"regexp"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// verb says what a contract's own route does.
type verb string

const (
	createVerb verb = "create"
	updateVerb verb = "update"
	deleteVerb verb = "delete"
	getVerb    verb = "get"
	listVerb   verb = "list"
	callVerb   verb = "call"
)

func (v verb) reads() bool { return v == getVerb || v == listVerb }

// ownRoute is a route that a contract describes.
type ownRoute struct {
	verb verb
	// name is a method and a path: "POST /bookings/{id}".
	name string
	when conditions
	// Effect is the kind of effect that it makes or reads, and Object the kind of object that it acts on.
	Effect, Object string
	// creatable is set when some route creates the objects that this one acts on.
	creatable bool
	// Each is the dotted path of a batch's array, or "." for the whole body.
	Each         string
	Required     []string
	Set, Respond *template
	// Status and PageSize are 0 unless the contract gives them.
	Status, PageSize int

	// A route that shares the contract's lag has none of its own.
	sharesLag bool
	ownLag    time.Duration
}

func (r ownRoute) writes() bool { return !r.verb.reads() && r.verb != callVerb }

// conditions maps the dotted paths of parameters to patterns.
type conditions map[string]*regexp.Regexp

// metBy reports whether every parameter is present and matches its pattern.
func (c conditions) metBy(params fields.Map) bool {
	for name, pattern := range c {
		if !params.Has(name) || !pattern.MatchString(params.Text(name)) {
			return false
		}
	}
	return true
}

// includes reports whether c has every condition of other, so that what meets c meets other.
func (c conditions) includes(other conditions) bool {
	for name, pattern := range other {
		if c[name] == nil || c[name].String() != pattern.String() {
			return false
		}
	}
	return true
}

var pathParameter = regexp.MustCompile(`\{([^{}/]+)\}`)

// parameterNames lists the path parameters in a route's name, in order.
func parameterNames(route string) []string {
	var names []string
	for _, match := range pathParameter.FindAllStringSubmatch(route, -1) {
		names = append(names, match[1])
	}
	return names
}

// patternOf matches the endpoints of a route's name, with one group for each path parameter.
func patternOf(route string) *regexp.Regexp {
	literals := pathParameter.Split(strings.TrimSuffix(route, "/"), -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	return regexp.MustCompile("^" + strings.Join(literals, "([^/]+)") + "/?$")
}
