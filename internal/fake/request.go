package fake

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
)

const maxBody = 1 << 20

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
	fields fields
	action string // names the route, where the path does not
	realm  string // narrows a key's scope beyond the contract's, as a region does
	// hasToken is set when a credential came among the parameters.
	hasToken bool

	pathParams map[string]string
	key        string
	keyField   string // where the contract reads the key, if in a field
}

func readRequest(from *http.Request, id string) (*request, *refusal) {
	r := &request{
		id: id, method: from.Method, origin: "http://" + from.Host, path: path.Clean("/" + from.URL.EscapedPath()),
		header: from.Header.Clone(), query: from.URL.Query(), fields: fields{}, pathParams: map[string]string{},
	}
	if from.TLS != nil {
		r.origin = "https://" + from.Host
	}
	body, err := io.ReadAll(io.LimitReader(cmp.Or[io.ReadCloser](from.Body, http.NoBody), maxBody+1))
	switch {
	case err != nil:
		return r, invalidf("The request body could not be read: %v.", err)
	case len(body) > maxBody:
		// A client that is still sending when the answer comes may see a reset instead.
		_, _ = io.CopyN(io.Discard, from.Body, 64*maxBody)
		return r, refusef(invalid, http.StatusRequestEntityTooLarge, "The request body is larger than 1 MiB.")
	}
	r.body = body
	return r, nil
}

func (r *request) endpoint() string { return r.method + " " + r.path }

func (r *request) bind(to *route) {
	values := to.pattern.FindStringSubmatch(r.endpoint())
	for i, name := range parameterNames(to.name) {
		// Only a translator's path can hold a bad escape, and then it means what it says.
		unescaped, _ := url.PathUnescape(values[i+1])
		r.pathParams[name] = cmp.Or(unescaped, values[i+1])
	}
}

// parameters are those of the query, the body and the path together.
func (r *request) parameters() fields {
	all := nest(r.query)
	maps.Copy(all, r.fields.clone())
	for name, value := range r.pathParams {
		if sent, taken := all[name]; taken && textOf(sent) != value {
			name = "path." + name
		}
		all[name] = value
	}
	return all
}
