// Package wire carries workers' connections through an embedded Toxiproxy, and cuts them on demand.
//
// Every connection has a toxic chain of its own. Toggling a toxic on a shared proxy hits whichever
// exchange happens to be under way, and stock toxics cannot be told which response to lose.
package wire

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// The server is never started: links only read its (disabled) metrics and its logger.
var server = sync.OnceValue(func() *toxiproxy.ApiServer {
	toxics.Register("retrydrill_loss", new(lossToxic))
	toxics.Register("retrydrill_switch", new(switchToxic))
	return toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
})

// link joins a client to an upstream, and returns once both directions have ended and both are closed.
// StartLink is Toxiproxy's own plumbing, so its version is pinned.
func link(client, upstream net.Conn, cutter *cutter) error {
	proxy := toxiproxy.NewProxy(server(), "link", "", "")
	wrapper, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "retrydrill_loss"}`))
	if err != nil {
		client.Close()
		upstream.Close()
		return fmt.Errorf("adding the toxic: %w", err)
	}
	wrapper.Toxic.(*lossToxic).cutter = cutter
	var directions sync.WaitGroup
	directions.Add(2)
	proxy.Toxics.StartLink(server(), "up", source{client}, sink{upstream, &directions}, stream.Upstream)
	proxy.Toxics.StartLink(server(), "down", source{upstream}, sink{client, &directions}, stream.Downstream)
	directions.Wait()
	return nil
}

// sink swallows write errors: a link whose writer fails strands the goroutines that feed it.
type sink struct {
	conn  net.Conn
	ended *sync.WaitGroup
}

func (s sink) Write(p []byte) (int, error) {
	_, _ = s.conn.Write(p)
	return len(p), nil
}

func (s sink) Close() error {
	defer s.ended.Done()
	return s.conn.Close()
}

// source and sink bring their own buffers, to spare io.Copy's 32 KiB for each of a link's four copies.
type source struct{ io.Reader }

func (s source) WriteTo(w io.Writer) (int64, error) {
	return io.CopyBuffer(w, struct{ io.Reader }{s.Reader}, make([]byte, 4096))
}

func (s sink) ReadFrom(r io.Reader) (int64, error) {
	return source{r}.WriteTo(struct{ io.Writer }{s})
}
