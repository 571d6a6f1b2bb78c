package provider

import (
	"fmt"
	"net/http"
)

// Reason says why a request is refused, in terms that every provider has.
type Reason string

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
	// Code and param are the provider's own, where a route knows better than the reason.
	Code, Param string
}

func Refusef(why Reason, status int, format string, args ...any) *Refusal {
	return &Refusal{Reason: why, Status: status, Message: fmt.Sprintf(format, args...)}
}

func Invalidf(format string, args ...any) *Refusal {
	return Refusef(Invalid, http.StatusBadRequest, format, args...)
}

func (f *Refusal) Coded(code, param string) *Refusal {
	f.Code, f.Param = code, param
	return f
}
