// Package provider is the seam between the key engine and the fake of one API. A provider is a Dialect:
// routes that check a Request, and then read or change a store. The engine decides which requests run, and holds the lock.
package provider

import (
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// Dialect is a provider's wire format and routes. It never decides anything about a key.
type Dialect struct {
	// Name is that of the built-in destination.
	Name string
	// YAML is the destination's file: its contract, and where each behaviour is documented.
	YAML   string
	Routes []Route
	// Decode fills the request's fields from its body, and whatever else routing needs.
	Decode func(*Request) *Refusal
	// Refuse words a refusal as the provider does.
	Refuse func(*Request, Refusal) Reply

	// The rest is optional.

	// Authorised reports whether the request has a credential. Its value never matters.
	Authorised func(*Request) bool
	// AddHeaders adds the provider's headers to an answer. First is the id of the request whose answer it is.
	AddHeaders func(r *Request, first string, header map[string]string)
	// ByAction is set where the body, not the path, names the route.
	ByAction bool
	// OptionalSuffix may end any path.
	OptionalSuffix string
	// QuotedKeys is set where a key in a header may be in quotes, which are then no part of it.
	QuotedKeys bool
	// Content gives the key of a request that has none, where the contract asks for that.
	Content func(*Request) string
	// Envelope makes an event of a type that a contract names. Without one, events are shaped as Standard Webhooks says.
	Envelope func(s *store.Store, r *Request, what string, o *store.Object) Event
	// Existing makes the provider's own kinds of object from a contract's `objects`.
	Existing map[string]func(*store.Store, fields.Map) *Refusal
	// Payer is set where a customer pays on the provider's own pages.
	Payer *Payer
}

// Payer is that customer.
type Payer struct {
	// Offer returns the id of the last object in a text that the customer could pay, or nothing.
	Offer func(s *store.Store, text string) string
	// Invitations returns the parts of a text with which a customer could pay now, but which Offer heeds only under `payer`.
	Invitations func(s *store.Store, text string) []string
	// Pay takes an id from Offer. Each of the change's effects names its kind. It also returns what the target had sent for that object.
	Pay func(s *store.Store, id string) (Change, fields.Map)
}

// Reply is an answer before the engine and the dialect add their headers.
type Reply struct {
	Status      int
	ContentType string
	Body        string
	// Header is stored and replayed with the body. Its names are canonical.
	Header map[string]string
	// HeaderName and its value are stored and replayed with the body. The name may be empty.
	HeaderName, HeaderValue string
	// Refused is empty for a success.
	Refused Reason
}

// JSONReply answers with a value as JSON.
func JSONReply[T any](status int, body T) Reply {
	return Reply{Status: status, ContentType: "application/json", Body: fields.JSON(body)}
}

// ReplyWith is JSONReply with headers. Under a Content-Type that is not JSON, a text is sent as it is.
func ReplyWith(status int, body any, header map[string]string) Reply {
	reply := JSONReply(status, body)
	reply.Header = header
	if text, isText := body.(string); isText && header["Content-Type"] != "" && !strings.Contains(header["Content-Type"], "json") {
		reply.Body = text
	}
	return reply
}

// MillisecondTime is RFC 3339 as Stripe v2 and EC2 write it.
const MillisecondTime = "2006-01-02T15:04:05.000Z"
