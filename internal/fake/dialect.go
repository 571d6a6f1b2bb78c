package fake

import (
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// dialect is a provider's wire format and routes. It never decides anything about a key.
type dialect struct {
	// name is that of the built-in destination.
	name string
	// yaml is the destination's file: its contract, and where each behaviour is documented.
	yaml   string
	routes []providerRoute
	// decode fills the request's fields from its body, and whatever else routing needs.
	decode func(*request) *refusal
	// refuse words a refusal as the provider does.
	refuse func(*request, refusal) reply

	// The rest is optional.

	// authorised reports whether the request has a credential. Its value never matters.
	authorised func(*request) bool
	// stamp adds the provider's headers to an answer. First is the id of the request whose answer it is.
	stamp func(r *request, first string, header map[string]string)
	// byAction is set where the body, not the path, names the route.
	byAction bool
	// optionalSuffix may end any path.
	optionalSuffix string
	// quotedKeys is set where a key in a header may be in quotes, which are then no part of it.
	quotedKeys bool
	// content gives the key of a request that has none, where the contract asks for that.
	content func(*request) string
	// existing makes the provider's own kinds of object from a contract's `objects`.
	existing map[string]func(*store.Store, fields.Map) *refusal
}

// reply is an answer before the engine and the dialect add their headers.
type reply struct {
	status      int
	contentType string
	body        string
	// headerName and its value are stored and replayed with the body. The name may be empty.
	headerName, headerValue string
	// refused is empty for a success.
	refused reason
}

func jsonReply[T any](status int, body T) reply {
	return reply{status: status, contentType: "application/json", body: fields.JSON(body)}
}
