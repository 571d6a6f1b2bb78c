package provider

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// Request is an HTTP request, read whole.
type Request struct {
	ID     string // hexadecimal, for the provider's request id
	Method string
	Origin string // scheme and host, for links
	Path   string // clean, and still escaped
	Header http.Header
	Query  url.Values
	Body   []byte

	// A dialect's Decode sets these.
	Fields   fields.Map
	Action   string // names the route, where the path does not
	KeyScope string // narrows a key's scope beyond the contract's, as a region does
	// HasToken is set when a credential came among the parameters.
	HasToken bool
	// IsForm is set when the body is a form, which cannot tell a list of one from a single value.
	IsForm bool

	// The engine sets these, once it has found the route.
	PathParams map[string]string
	Key        string
	KeyField   string // where the contract reads the key, if in a field
	// Payer is set if the harness pays the intents that the target shows.
	Payer bool
	// RefusedEntry is the place, from 1, of the entry of a batch that is not to be made, or 0.
	RefusedEntry int
	// Content is a write's parameters without its key, and without any that the destination ignores.
	Content fields.Map
}

// Endpoint is the method and the path.
func (r *Request) Endpoint() string { return r.Method + " " + r.Path }

// Parameters are those of the query, the body and the path together.
func (r *Request) Parameters() fields.Map {
	all := fields.Nest(r.Query)
	maps.Copy(all, r.Fields.Clone())
	for name, value := range r.PathParams {
		if sent, taken := all[name]; taken && fields.Text(sent) != value {
			name = "path." + name
		}
		all[name] = value
	}
	return all
}

// HasCredential accepts any Bearer or Basic credential that is not empty.
func HasCredential(r *Request) bool {
	scheme, credential, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	credential = strings.TrimSpace(credential)
	const emptyUserAndPassword = "Og=="
	return credential != "" && credential != emptyUserAndPassword &&
		(strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic"))
}
