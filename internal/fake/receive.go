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
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
)

const maxBody = 1 << 20

func readRequest(from *http.Request, id string) (*provider.Request, *provider.Refusal) {
	r := &provider.Request{
		ID: id, Method: from.Method, Origin: "http://" + from.Host, Path: path.Clean("/" + from.URL.EscapedPath()),
		Header: from.Header.Clone(), Query: from.URL.Query(), Fields: fields.Map{},
	}
	if from.TLS != nil {
		r.Origin = "https://" + from.Host
	}
	sent := cmp.Or[io.ReadCloser](from.Body, http.NoBody)
	body, refused := readBounded(sent, "The request body")
	if refused != nil {
		// A client that is still sending when the answer comes may see a reset instead.
		_, _ = io.CopyN(io.Discard, sent, 64*maxBody)
	}
	r.Body = body
	return r, refused
}

// readBounded starts its refusals with what.
func readBounded(from io.Reader, what string) ([]byte, *provider.Refusal) {
	body, err := io.ReadAll(io.LimitReader(from, maxBody+1))
	switch {
	case err != nil:
		return nil, provider.Invalidf("%s could not be read: %v.", what, err)
	case len(body) > maxBody:
		return nil, provider.Refusef(provider.Invalid, http.StatusRequestEntityTooLarge, "%s is larger than 1 MiB.", what)
	}
	return body, nil
}

// decompress replaces a gzip body with its content.
func decompress(r *provider.Request) *provider.Refusal {
	if len(r.Body) == 0 {
		return nil
	}
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "gzip", "x-gzip":
		content, err := gzip.NewReader(bytes.NewReader(r.Body))
		if err != nil {
			return provider.Invalidf("The request body is not gzip, as its Content-Encoding says: %v.", err)
		}
		var refused *provider.Refusal
		r.Body, refused = readBounded(content, "The content of the gzip body")
		return refused
	case "br", "compress", "deflate", "snappy", "zstd":
		return provider.Refusef(provider.Invalid, http.StatusUnsupportedMediaType, "retrydrill cannot read the Content-Encoding %s. Send gzip, or no encoding.", encoding)
	}
	return nil
}

// bind gives a request the path parameters of the route, which it must fit.
func (to *route) bind(r *provider.Request) {
	r.PathParams = map[string]string{}
	values := to.pattern.FindStringSubmatch(r.Endpoint())
	for i, name := range contract.ParameterNames(to.Name) {
		// Only a translator's path can hold a bad escape, and then it means what it says.
		unescaped, _ := url.PathUnescape(values[i+1])
		r.PathParams[name] = cmp.Or(unescaped, values[i+1])
	}
}
