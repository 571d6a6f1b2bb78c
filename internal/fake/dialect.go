package fake

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// dialect is a provider's wire format and routes. It never decides anything about a key.
type dialect struct {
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
	// header is a name and a value that are stored and replayed with the body, if there are any.
	header [2]string
	// refused is empty for a success.
	refused reason
}

func jsonReply[T any](status int, body T) reply {
	return reply{status: status, contentType: "application/json", body: fields.JSON(body)}
}

// reason says why a request is refused, in terms that every provider has.
type reason string

const (
	invalid      reason = "invalid"
	unauthorised reason = "unauthorised"
	unrouted     reason = "unrouted"
	notFound     reason = "not_found"
	mismatch     reason = "mismatch"
	inFlight     reason = "in_flight"
	declined     reason = "declined"
	throttled    reason = "throttled"
	unavailable  reason = "unavailable"
	serverError  reason = "server_error"
)

// refusal is an error for a dialect to word.
type refusal struct {
	reason  reason
	status  int
	message string
	// code and param are the provider's own, where a route knows better than the reason.
	code, param string
}

func refusef(why reason, status int, format string, args ...any) *refusal {
	return &refusal{reason: why, status: status, message: fmt.Sprintf(format, args...)}
}

func invalidf(format string, args ...any) *refusal {
	return refusef(invalid, http.StatusBadRequest, format, args...)
}

func (f *refusal) coded(code, param string) *refusal {
	f.code, f.param = code, param
	return f
}

// hasCredential accepts any Bearer or Basic credential that is not empty.
func hasCredential(r *request) bool {
	scheme, credential, _ := strings.Cut(r.header.Get("Authorization"), " ")
	credential = strings.TrimSpace(credential)
	const emptyUserAndPassword = "Og=="
	return credential != "" && credential != emptyUserAndPassword &&
		(strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic"))
}
