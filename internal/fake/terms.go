package fake

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// terms says how a destination treats keys, and which routes and objects it has beside its provider's.
type terms struct {
	name, summary string
	hosts         []string

	key       keyRule
	retention time.Duration // 0 if keys never expire
	// A success is always stored under its key; these say what else is.
	storesDeclines, storesErrors bool
	replay                       replayRule
	mismatch, inFlight, decline  answerRule

	lag      time.Duration // of the routes that may lag and do not name their own
	webhooks scheme
	routes   []ownRoute
	existing []existingObject

	provider providerFacts
}

// providerFacts is what the code behind a contract adds to it, as far as reading the contract must know.
type providerFacts struct {
	// writes and lags say whether one of the provider's routes does.
	writes, lags bool
	// optionalSuffix may end any path.
	optionalSuffix string
	// kinds are those that `objects` may list.
	kinds []string
}

// declares reports whether some object of the kind is there before the trial.
func (c *terms) declares(kind string) bool {
	return slices.ContainsFunc(c.existing, func(e existingObject) bool { return e.kind == kind })
}

// lagOf is how long one of the contract's routes may miss a new object.
func (c *terms) lagOf(r ownRoute) time.Duration {
	if r.sharesLag {
		return c.lag
	}
	return r.ownLag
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

// exists reports whether the destination has keys.
func (k keyRule) exists() bool { return k.header != "" || k.field != "" }

// covers reports whether a write with this method has its key read.
func (k keyRule) covers(method string) bool {
	return k.exists() && (len(k.methods) == 0 || slices.Contains(k.methods, method))
}

// place says in words where the key goes. It is empty if there is none.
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
	// line is where it is written.
	line int
}

// scheme is a way to sign webhooks.
type scheme string

const (
	noWebhooks       scheme = "none"
	standardWebhooks scheme = "standard"
	stripeWebhooks   scheme = "stripe"
	metaWebhooks     scheme = "meta"
)
