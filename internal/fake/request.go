package fake

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fields"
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

func readRequest(from *http.Request, id string) (*request, *refusal) {
	r := &request{
		id: id, method: from.Method, origin: "http://" + from.Host, path: path.Clean("/" + from.URL.EscapedPath()),
		header: from.Header.Clone(), query: from.URL.Query(), fields: fields.Map{},
	}
	if from.TLS != nil {
		r.origin = "https://" + from.Host
	}
	sent := cmp.Or[io.ReadCloser](from.Body, http.NoBody)
	body, refused := readBounded(sent, "The request body")
	if refused != nil {
		// A client that is still sending when the answer comes may see a reset instead.
		_, _ = io.CopyN(io.Discard, sent, 64*maxBody)
	}
	r.body = body
	return r, refused
}

// readBounded starts its refusals with what.
func readBounded(from io.Reader, what string) ([]byte, *refusal) {
	body, err := io.ReadAll(io.LimitReader(from, maxBody+1))
	switch {
	case err != nil:
		return nil, invalidf("%s could not be read: %v.", what, err)
	case len(body) > maxBody:
		return nil, refusef(invalid, http.StatusRequestEntityTooLarge, "%s is larger than 1 MiB.", what)
	}
	return body, nil
}

// decompress replaces a gzip body with its content.
func (r *request) decompress() *refusal {
	if len(r.body) == 0 {
		return nil
	}
	switch encoding := strings.ToLower(r.header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		content, err := gzip.NewReader(bytes.NewReader(r.body))
		if err != nil {
			return invalidf("The request body is not gzip, as its Content-Encoding says: %v.", err)
		}
		var refused *refusal
		r.body, refused = readBounded(content, "The content of the gzip body")
		return refused
	case "br", "compress", "deflate", "snappy", "zstd":
		return refusef(invalid, http.StatusUnsupportedMediaType, "retrydrill cannot read the Content-Encoding %s. Send gzip, or no encoding.", encoding)
	}
	return nil
}

func (r *request) endpoint() string { return r.method + " " + r.path }

func (r *request) bind(to *route) {
	r.pathParams = map[string]string{}
	values := to.pattern.FindStringSubmatch(r.endpoint())
	for i, name := range contract.ParameterNames(to.name) {
		// Only a translator's path can hold a bad escape, and then it means what it says.
		unescaped, _ := url.PathUnescape(values[i+1])
		r.pathParams[name] = cmp.Or(unescaped, values[i+1])
	}
}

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
