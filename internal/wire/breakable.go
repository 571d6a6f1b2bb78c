package wire

import (
	"io"
	"net"
	"strings"
	"sync"
	"time"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
)

// Breakable is a Relay whose connections can be closed or silently dropped, whatever their protocol.
type Breakable struct {
	*Relay

	mu    sync.Mutex
	lines map[*line]bool
	// waiting is the breakage that nobody has felt yet. It takes new connections too.
	waiting  *Breakage
	lastData time.Time
}

// Breakage is one breaking of a relay's connections. The relay's lock guards it.
type Breakage struct {
	relay *Breakable
	toxic toxics.Toxic
	// silence is how long dropped connections stay open once they have lost data. It is 0 if they are closed at once.
	silence time.Duration
	lines   []*line
	felt    bool
	timer   *time.Timer
}

// line is one connection through the relay.
type line struct {
	client   *net.TCPConn
	upstream net.Conn
	// breakage is set before broken is closed.
	breakage *Breakage
	broken   chan struct{}
}

// NewBreakable forwards connections on loopback to an address.
func NewBreakable(network, address string) (b *Breakable, err error) {
	b = &Breakable{lines: map[*line]bool{}}
	b.Relay, err = Serve(func(client *net.TCPConn) {
		if upstream, err := net.DialTimeout(network, address, 10*time.Second); err == nil {
			defer upstream.Close()
			b.carry(&line{client: client, upstream: upstream, broken: make(chan struct{})})
		}
	})
	return b, err
}

// LastData returns when a connection last carried data, or the zero Time.
func (b *Breakable) LastData() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lastData
}

// CloseConnections closes the open connections or, if there is none, the next one.
func (b *Breakable) CloseConnections() *Breakage {
	return b.begin(&Breakage{relay: b, toxic: &toxics.TimeoutToxic{Timeout: 1}})
}

// DropConnections discards all data on the open connections, and on new ones until some data has been lost.
// It closes them when the silence has lasted that long from the first loss.
func (b *Breakable) DropConnections(silence time.Duration) *Breakage {
	return b.begin(&Breakage{relay: b, toxic: &toxics.TimeoutToxic{}, silence: silence})
}

func (b *Breakable) begin(k *Breakage) *Breakage {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = k
	for l := range b.lines {
		if !clientHasLeft(l.client) {
			k.take(l)
		}
	}
	return k
}

func (k *Breakage) take(l *line) {
	if l.breakage != nil {
		return
	}
	l.breakage, k.lines = k, append(k.lines, l)
	close(l.broken)
	if k.silence == 0 {
		k.feel()
	}
}

func (k *Breakage) feel() {
	if !k.felt && k.silence > 0 {
		k.timer = time.AfterFunc(k.silence, func() { k.End() })
	}
	k.felt = true
	k.spareNewLines()
}

func (k *Breakage) spareNewLines() {
	if k.relay.waiting == k {
		k.relay.waiting = nil
	}
}

// End closes the broken connections, and reports whether the breakage was felt: it closed a connection, or discarded data.
func (k *Breakage) End() (felt bool) {
	k.relay.mu.Lock()
	defer k.relay.mu.Unlock()
	k.spareNewLines()
	if k.timer != nil {
		k.timer.Stop()
	}
	for _, l := range k.lines {
		l.client.Close()
		l.upstream.Close()
	}
	return k.felt
}

// carry returns once both directions of a connection have ended.
func (b *Breakable) carry(l *line) {
	proxy := toxiproxy.NewProxy(server(), "link", "", "")
	for _, direction := range []string{"upstream", "downstream"} {
		wrapper, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "retrydrill_switch", "stream": "` + direction + `"}`))
		if err != nil {
			return // the client sees a closed connection
		}
		wrapper.Toxic.(*switchToxic).line = l
	}
	b.mu.Lock()
	b.lines[l] = true
	if b.waiting != nil {
		b.waiting.take(l)
	}
	b.mu.Unlock()

	var directions sync.WaitGroup
	directions.Add(2)
	proxy.Toxics.StartLink(server(), "up", source{metered{l.client, b, l}}, sink{l.upstream, &directions}, stream.Upstream)
	proxy.Toxics.StartLink(server(), "down", source{metered{l.upstream, b, l}}, sink{l.client, &directions}, stream.Downstream)
	directions.Wait()

	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.lines, l)
}

// metered tells the relay of the data that one end of a line sends.
type metered struct {
	end   io.Reader
	relay *Breakable
	line  *line
}

func (w metered) Read(p []byte) (int, error) {
	n, err := w.end.Read(p)
	if n > 0 {
		w.relay.mu.Lock()
		defer w.relay.mu.Unlock()
		w.relay.lastData = time.Now()
		if k := w.line.breakage; k != nil {
			k.feel()
		}
	}
	return n, err
}

// switchToxic forwards data until its line is broken, and then hands the stream to the breakage's stock toxic.
// Adding that toxic to a live link instead would block for as long as one end does not read.
type switchToxic struct{ line *line }

func (t *switchToxic) Pipe(stub *toxics.ToxicStub) {
	for !t.line.isBroken() {
		select {
		case <-t.line.broken:
		case chunk := <-stub.Input:
			if chunk == nil {
				stub.Close()
				return
			}
			if !t.line.isBroken() {
				stub.Output <- chunk
			}
		}
	}
	t.line.breakage.toxic.Pipe(stub)
	for range stub.Input { // whoever feeds the chain must not be left blocked
	}
}

func (l *line) isBroken() bool {
	select {
	case <-l.broken:
		return true
	default:
		return false
	}
}
