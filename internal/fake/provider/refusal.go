package provider

import (
	"fmt"
	"net/http"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// Reason says why a request is refused, in terms that every provider has.
type Reason string

// The reasons. Package fakes shows them to users, so their texts cannot change.
const (
	Invalid      Reason = "invalid"
	Unauthorised Reason = "unauthorised"
	Unrouted     Reason = "unrouted"
	NotFound     Reason = "not_found"
	Mismatch     Reason = "mismatch"
	InFlight     Reason = "in_flight"
	Declined     Reason = "declined"
	Throttled    Reason = "throttled"
	Unavailable  Reason = "unavailable"
	ServerError  Reason = "server_error"
)

// Refusal is an error for a dialect to word.
type Refusal struct {
	Reason  Reason
	Status  int
	Message string
	// Code and Param are the provider's own, where a route knows better than the reason.
	Code, Param string
	// Details are further fields of the provider's error.
	Details fields.Map
	// Incomplete, if set, is the answer in place of an error: an object that waits for the customer to pay another way.
	Incomplete *Reply
}

// Refusef makes a refusal. The status may be 0 where the contract decides it.
func Refusef(why Reason, status int, format string, args ...any) *Refusal {
	return &Refusal{Reason: why, Status: status, Message: fmt.Sprintf(format, args...)}
}

// Invalidf refuses a malformed request with a 400.
func Invalidf(format string, args ...any) *Refusal {
	return Refusef(Invalid, http.StatusBadRequest, format, args...)
}

// Coded sets the provider's own code and parameter, and returns f.
func (f *Refusal) Coded(code, param string) *Refusal {
	f.Code, f.Param = code, param
	return f
}
