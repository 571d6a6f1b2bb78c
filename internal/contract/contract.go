// Package contract holds what a contract says of a destination as typed data, and reads its YAML.
package contract

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Contract says how a destination treats keys, and which routes and objects it has beside its provider's.
type Contract struct {
	Name, Summary string
	// Like names the destination that it started as a copy of. It is empty for a built-in one.
	Like  string
	Hosts []string
	// OptionalPrefix may be missing from a path, or be added to it.
	OptionalPrefix string
	Credential     Credential
	// IDs is the shape of ids on the routes that do not name their own.
	IDs IDs

	Key       Key
	Retention time.Duration // 0 if keys never expire
	// A success is always stored under its key; these say what else is.
	StoresDeclines, StoresErrors bool
	Replay                       Replay

	Mismatch, InFlight, Decline, Throttle Answer
	// ServerError is the answer of a write that has been committed and then fails.
	ServerError Answer
	Errors      Errors

	Lag      time.Duration // of the routes that may lag and do not name their own
	Webhooks Signature
	Routes   []Route
	Objects  []Object
	OpenAPI  OpenAPI
	// Payer is set if the harness pays the intents that the target shows, and only paid ones count.
	// It is nil if the contract leaves that to the run.
	Payer *bool
	// Undone lists the kinds that it says are taken back. They may be another destination's.
	Undone []Mention

	// facts holds what it states of each kind, by the kind's name in lower case. It is replaced, never changed.
	facts    map[string]history.KindFacts
	provider Provider
	shapes   shapes
	// native is set if the routes that are being read take the shapes.
	native bool
}

// Provider is what the code behind a contract adds to it, as far as reading the contract must know.
type Provider struct {
	// Writes and Lags say whether one of the provider's routes does.
	Writes, Lags bool
	// HasPayer is set if a customer can pay on the provider's own pages.
	HasPayer bool
	// OptionalSuffix may end any path.
	OptionalSuffix string
	// Kinds are those that `objects` may list, and Effects those that its routes make.
	Kinds, Effects []string
	// Routes are the names of its routes.
	Routes []string
}

// Declares reports whether some object of the kind is there before the trial.
func (c *Contract) Declares(kind string) bool {
	return slices.ContainsFunc(c.Objects, func(e Object) bool { return e.Kind == kind })
}

// LagOf is how long one of the contract's routes may miss a new object.
func (c *Contract) LagOf(r Route) time.Duration {
	if r.sharesLag {
		return c.Lag
	}
	return r.ownLag
}

// Key says where the key goes and how far it reaches. With neither header nor field there are no keys.
type Key struct {
	Header, Field string
	Required      bool
	FromContent   bool // a missing key is derived from what is sent
	MaxLength     int
	Methods       []string // empty for every write
	PerEndpoint   bool
	Per           []string // parameters or headers, each value of which has keys of its own
}

// Exists reports whether the destination has keys.
func (k Key) Exists() bool { return k.Header != "" || k.Field != "" }

// Covers reports whether a write with this method has its key read.
func (k Key) Covers(method string) bool {
	return k.Exists() && (len(k.Methods) == 0 || slices.Contains(k.Methods, method))
}

// Place says in words where the key goes. It is empty if there is none.
func (k Key) Place() string {
	switch {
	case k.Header != "":
		return "the " + k.Header + " header"
	case k.Field != "":
		return "the " + k.Field + " field"
	}
	return ""
}

// Object is there before the trial.
type Object struct {
	Kind   string
	Fields fields.Map
	// Line is where it is written.
	Line int
}

// Signature is a way to sign webhooks.
type Signature string

// The values of `webhooks`.
const (
	NoWebhooks       Signature = "none"
	StandardWebhooks Signature = "standard"
	StripeWebhooks   Signature = "stripe"
	MetaWebhooks     Signature = "meta"
)
