package fake

import (
	"fmt"
	"net/http"
)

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
