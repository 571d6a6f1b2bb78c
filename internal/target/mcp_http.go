package target

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// startMCPOverHTTP checks that the server which start runs has the tools that the config names.
func (w *Worker) startMCPOverHTTP(ctx context.Context) error {
	t := w.site.target
	ctx, cancel := withWorkerTime(ctx, time.Duration(t.config.Timeouts.Ready), w.Look)
	defer cancel()
	session, err := w.dialMCP(ctx)
	if err == nil {
		defer session.Close()
		w.tools, err = listTools(ctx, session)
	}
	if err != nil {
		return fmt.Errorf("no MCP server answers at %s on DRILL_PORT: %w", t.config.Target.MCP.Path, err)
	}
	return w.checkTools()
}

// callOverHTTP gives deliveries that follow each other different message ids, as an agent's repeats have.
// Every session numbers its messages alike, so it uses some up first.
func (w *Worker) callOverHTTP(ctx context.Context, name string, arguments json.RawMessage) Reply {
	session, err := w.dialMCP(ctx)
	if err != nil {
		return noAnswer(err)
	}
	defer session.Close()
	if name == w.site.target.config.Target.Deliver.Tool {
		const ids = 4
		for range (w.site.toolCalls.Add(1) - 1) % ids {
			_, _ = session.ListTools(ctx, nil) // if the server has gone, the call will say so
		}
	}
	return callIn(ctx, session, name, arguments)
}

// dialMCP opens a session. Each action has one of its own, as each of several agents would.
// It resumes no stream, so that a worker's death ends the call.
func (w *Worker) dialMCP(ctx context.Context) (*mcp.ClientSession, error) {
	server, v := &w.site.target.config.Target.MCP, w.variables(nil)
	added := withHeader{w.transport(), map[string]string{}}
	for name, value := range server.Headers {
		added.fields[name] = v.Expand(value, headerText.Replace)
	}
	return newMCPClient().Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: "http://127.0.0.1:" + w.port() + server.Path, MaxRetries: -1, DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: added, CheckRedirect: stayOnWorker},
	}, nil)
}

// stayOnWorker follows a redirect such as that from /mcp to /mcp/, and none that leads elsewhere.
func stayOnWorker(next *http.Request, earlier []*http.Request) error {
	const most = 3
	if next.URL.Host != earlier[0].URL.Host || len(earlier) > most {
		return http.ErrUseLastResponse
	}
	return nil
}

// withHeader is an http.RoundTripper that adds its fields to each request.
type withHeader struct {
	next   http.RoundTripper
	fields map[string]string
}

func (added withHeader) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range added.fields {
		request.Header.Set(name, value)
	}
	return added.next.RoundTrip(request)
}
