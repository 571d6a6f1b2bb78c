package draft

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/retrydrill/retrydrill/internal/trial"
)

// dialing leads every request to one port of the application.
func dialing(o *trial.Observation, port int) *http.Transport {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return o.Dial(ctx, port) }}
}

func speaksHTTP(ctx context.Context, application *http.Transport) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1/", nil) // the URL is right
	response, err := application.RoundTrip(request)
	if err == nil {
		response.Body.Close()
	}
	return err == nil
}

// ask has the user make a request, and returns nil if none comes. Those that only read are passed on, so that a browser works.
func ask(ctx context.Context, console io.Writer, application *http.Transport) *Request {
	const patience, longestBody = 3 * time.Minute, 256 << 10
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		fmt.Fprintln(console, "There is no port to take your request on:", err)
		return nil
	}
	made := make(chan *Request, 1)
	pages := &httputil.ReverseProxy{Transport: application, Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host }}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions {
			pages.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, longestBody))
		if err != nil {
			http.Error(w, "retrydrill takes a body of at most 256 KiB.", http.StatusRequestEntityTooLarge)
			return
		}
		fmt.Fprintln(w, "retrydrill has noted this request, and will make it for you.")
		select {
		case made <- &Request{Method: r.Method, Path: r.URL.RequestURI(), Header: r.Header, Body: body}:
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }() // until it is shut down
	defer func() {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, _ = server.Shutdown(ctx), server.Close()
	}()
	fmt.Fprintf(console, "Your application is at http://%s. Make the one request that starts an operation, such as placing an order.\n", listener.Addr())
	select {
	case request := <-made:
		return request
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return nil
}
