package fakes

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Dialect translates between a wire format and the routes of a contract. Keys, objects and faults stay
// with the engine. Its functions must be safe for concurrent use. Where one is nil, that direction is plain JSON.
type Dialect struct {
	// Decode reads a request, whose body it may consume. An error is answered as an "invalid" refusal with its text.
	Decode func(*http.Request) (Request, error)
	// Encode rewrites an answer in place.
	Encode func(*Answer)
}

// Request is a request in a contract's terms.
type Request struct {
	// Route is a method and a path that one of the contract's routes matches: "GET /parcels/17".
	// If it is empty, the HTTP request's own are used.
	Route string
	// Params have dotted names. A key that the contract reads from a field is among them.
	Params map[string]string
}

// Answer is a response on its way out.
type Answer struct {
	// Route is the contract's route that answered, as it is written there: "GET /parcels/{id}".
	Route string
	// Refusal is empty for a success. Otherwise it is one of invalid, unauthorised, unrouted, not_found,
	// mismatch, in_flight, declined, throttled, unavailable and server_error.
	Refusal string
	Status  int
	Header  http.Header
	// Body starts as JSON: what the route responds, or for a refusal an RFC 9457 problem.
	Body []byte
}

// Register adds a destination, described by a contract's YAML, under a name that then works in New and as
// the `destination` of any config that this process reads. Call it first, from an imported package's init.
func Register(name, contract string, d Dialect) error {
	var t fake.Translator
	if d.Decode != nil {
		t.Decode = func(r *http.Request) (string, map[string]string, error) {
			decoded, err := d.Decode(r)
			return decoded.Route, decoded.Params, err
		}
	}
	if d.Encode != nil {
		t.Encode = d.encode
	}
	if err := fake.Register(name, []byte(contract), t); err != nil {
		return fmt.Errorf("registering the destination %q: %w", name, err)
	}
	return nil
}

func (d Dialect) encode(route, refusal string, response *history.Response) {
	answer := Answer{Route: route, Refusal: refusal, Status: response.Status, Header: http.Header{}, Body: []byte(response.Body)}
	for name, value := range response.Header {
		answer.Header.Set(name, value)
	}
	d.Encode(&answer)
	*response = history.Response{Status: answer.Status, Header: map[string]string{}, Body: string(answer.Body)}
	for name, values := range answer.Header {
		response.Header[name] = strings.Join(values, ", ")
	}
}
