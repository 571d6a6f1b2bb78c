package contract

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/contract/openapi"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// Verb says what a contract's own route does.
type Verb string

// The verbs, as a contract spells them.
const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
	Get    Verb = "get"
	List   Verb = "list"
	Call   Verb = "call"
)

func (v Verb) reads() bool { return v == Get || v == List }

// KeyUse is what a route does with a key. The zero KeyUse takes it, as the contract says.
type KeyUse string

// The values of a route's `key`.
const (
	IgnoresKey KeyUse = "none"
	EndsKey    KeyUse = "ends"
)

// Route is one of a contract's own routes.
type Route struct {
	Verb Verb
	// Name is a method and a path: "POST /bookings/{id}".
	Name string
	When Conditions
	// Effect is the kind of effect that it makes or reads, and Object the kind of object that it acts on.
	Effect, Object string
	// Creatable is set when some route creates the objects that this one acts on.
	Creatable bool
	// Each is the dotted path of a batch's array, or "." for the whole body.
	Each string
	// By is the parameter that names the object, where the path does not.
	By string
	// Required holds parameters, or alternatives such as "text|blocks".
	Required []string
	// Inherited is set on a route of the destination that the contract is like, or of its OpenAPI file.
	Inherited bool
	// Anonymous is set if it needs no credential, whatever the contract says.
	Anonymous bool
	Key       KeyUse
	// Idempotent is set on an update that is an effect only if it changes something, though it is a POST.
	Idempotent bool

	IDs     IDs
	Convert map[string]Conversion
	Set     *Template
	// Shared lists the fields that other people's objects have in common with a new one.
	Shared []string
	// Emits holds the types of its events. It is nil unless the contract gives them.
	Emits []string
	// Native is set if it takes the provider's shapes.
	Native bool

	// Status and PageSize are 0 unless the contract gives them.
	Status, PageSize int
	// Item shows one object of a list or a batch.
	Respond, Item *Template
	Headers       Headers
	// Shape is the schema of the answer, for a route that an OpenAPI file describes. It is nil if there is a Respond.
	Shape *openapi.Shape
	// Refused shows an element that is refused inside a success. Atomic is set on a batch where none can be.
	Refused *Template
	Atomic  bool
	// Decline and ServerError are nil for a route that has the contract's.
	Decline, ServerError *Answer
	Listing

	// A route that shares the contract's lag has none of its own.
	sharesLag bool
	ownLag    time.Duration
	written   *yaml.Node
	facts     FactsSpec
	// imported is set on a route of the OpenAPI file.
	imported bool
}

func (r Route) writes() bool { return !r.Verb.reads() && r.Verb != Call }

// FailsInPart reports whether the route is a batch whose answer can tell of one element that is refused.
func (r Route) FailsInPart() bool {
	return r.Each != "" && !r.Atomic && r.Status != http.StatusNoContent && (r.Respond == nil || r.Respond.names("errors") || r.Respond.names("results"))
}

// Conditions maps the dotted paths of parameters to patterns.
type Conditions map[string]*regexp.Regexp

// MetBy reports whether every parameter is present and matches its pattern.
func (c Conditions) MetBy(params fields.Map) bool {
	for name, pattern := range c {
		if !params.Has(name) || !pattern.MatchString(params.Text(name)) {
			return false
		}
	}
	return true
}

// includes reports whether c has every condition of other, so that what meets c meets other.
func (c Conditions) includes(other Conditions) bool {
	for name, pattern := range other {
		if c[name] == nil || c[name].String() != pattern.String() {
			return false
		}
	}
	return true
}

var pathParameter = regexp.MustCompile(`\{([^{}/]+)\}`)

// ParameterNames lists the path parameters in a route's name, in order.
func ParameterNames(route string) []string {
	var names []string
	for _, match := range pathParameter.FindAllStringSubmatch(route, -1) {
		names = append(names, match[1])
	}
	return names
}

// Pattern matches the endpoints of a route's name, with one group for each path parameter.
func Pattern(route string) *regexp.Regexp {
	literals := pathParameter.Split(strings.TrimSuffix(route, "/"), -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	return regexp.MustCompile("^" + strings.Join(literals, "([^/]+)") + "/?$")
}
