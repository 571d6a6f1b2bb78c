package fake

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const maxBody = 1 << 20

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
func decompress(r *request) *refusal {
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

// bind gives a request the path parameters of the route, which it must fit.
func (to *route) bind(r *request) {
	r.pathParams = map[string]string{}
	values := to.pattern.FindStringSubmatch(r.endpoint())
	for i, name := range contract.ParameterNames(to.name) {
		// Only a translator's path can hold a bad escape, and then it means what it says.
		unescaped, _ := url.PathUnescape(values[i+1])
		r.pathParams[name] = cmp.Or(unescaped, values[i+1])
	}
}
