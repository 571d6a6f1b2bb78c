package service

import (
	"context"
	"io"
	"net/http"
	"net/http/httputil"
	"strings"

	"github.com/retrydrill/retrydrill/internal/config"
)

// server is a service that listens.
type server struct {
	config.Service
	address string
}

// transport uses no connection twice, since Go resends a request with an idempotency key when a used one breaks.
var transport = &http.Transport{DisableKeepAlives: true, DisableCompression: true}

// reply is a server's whole response.
type reply struct {
	status int
	header http.Header
	body   string
}

// forward sends a request to the server exactly once. It keeps the Host, so that links in the reply lead through the gates too.
func (s server) forward(ctx context.Context, request *http.Request, body string) (answered reply, err error) {
	proxy := httputil.ReverseProxy{
		Transport: transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = "http", s.address, r.In.URL.RawQuery
			for name, values := range r.In.Header {
				if name == "Forwarded" || strings.HasPrefix(name, "X-Forwarded-") {
					r.Out.Header[name] = values
				}
			}
			// The history must be able to read and redact the reply, and the connection cannot be handed over.
			for _, name := range []string{"Accept-Encoding", "Expect", "Upgrade", "Connection"} {
				r.Out.Header.Del(name)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			whole, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBody))
			answered = reply{response.StatusCode, response.Header, string(whole)}
			return err
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, failed error) { err = failed },
	}
	whole := request.Clone(ctx)
	whole.Body, whole.ContentLength, whole.TransferEncoding = io.NopCloser(strings.NewReader(body)), int64(len(body)), nil
	proxy.ServeHTTP(nowhere{}, whole)
	return answered, err
}

// nowhere takes what the proxy would send at once. The reply waits at the gates instead.
type nowhere struct{}

func (nowhere) Header() http.Header         { return http.Header{} }
func (nowhere) Write(p []byte) (int, error) { return len(p), nil }
func (nowhere) WriteHeader(int)             {}
func (nowhere) Flush()                      {}
