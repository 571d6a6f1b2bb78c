package fake

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// request is an HTTP request, read whole.
type request struct {
	id     string // hexadecimal, for the provider's request id
	method string
	origin string // scheme and host, for links
	path   string // clean, and still escaped
	header http.Header
	query  url.Values
	body   []byte

	// A dialect's decode sets these.
	fields fields.Map
	action string // names the route, where the path does not
	realm  string // narrows a key's scope beyond the contract's, as a region does
	// hasToken is set when a credential came among the parameters.
	hasToken bool
	// isForm is set when the body is a form, which cannot tell a list of one from a single value.
	isForm bool

	pathParams map[string]string
	key        string
	keyField   string // where the contract reads the key, if in a field
	// content is a write's parameters without its key, and without any that the destination ignores.
	content fields.Map
}

func (r *request) endpoint() string { return r.method + " " + r.path }

// parameters are those of the query, the body and the path together.
func (r *request) parameters() fields.Map {
	all := fields.Nest(r.query)
	maps.Copy(all, r.fields.Clone())
	for name, value := range r.pathParams {
		if sent, taken := all[name]; taken && fields.Text(sent) != value {
			name = "path." + name
		}
		all[name] = value
	}
	return all
}

// hasCredential accepts any Bearer or Basic credential that is not empty.
func hasCredential(r *request) bool {
	scheme, credential, _ := strings.Cut(r.header.Get("Authorization"), " ")
	credential = strings.TrimSpace(credential)
	const emptyUserAndPassword = "Og=="
	return credential != "" && credential != emptyUserAndPassword &&
		(strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic"))
}
