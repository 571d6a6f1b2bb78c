package wire

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// Front is where one worker reaches one destination. It is also the worker's HTTP proxy, and forwards nothing.
type Front struct {
	*listener
	server  http.Server
	pipes   pipes
	serving sync.WaitGroup
}

// Site is what stands behind a Front.
type Site struct {
	Handler http.Handler
	// Tunnel decides whether a CONNECT or a TLS handshake for a host is answered. The requests that follow go to Handler.
	Tunnel    func(host string) bool
	Authority *Authority
}

// Conn is the connection that a request came on.
type Conn struct {
	cutter
	// client is the worker's end, after any TLS.
	client   net.Conn
	handler  http.Handler
	requests atomic.Int64
}

type connKey struct{}

// ConnOf returns the connection of a request that came through a Front.
func ConnOf(r *http.Request) *Conn { return r.Context().Value(connKey{}).(*Conn) }

// Reused reports whether the connection carried a request before the current one.
func (c *Conn) Reused() bool { return c.requests.Load() > 1 }

// Socket is the connection as it was accepted. It is for finding out who the client is.
func (c *Conn) Socket() *net.TCPConn { return c.socket }

// Lose makes the connection lose the next response that is written to it.
func (c *Conn) Lose(loss Loss) { c.next.Store(&loss) }

// NewFront starts listening on loopback.
func NewFront(site Site) (*Front, error) {
	return NewSharedFront(func(*net.TCPConn) Site { return site })
}

// NewSharedFront is NewFront for several workers: each connection gets the Site that siteOf gives it.
func NewSharedFront(siteOf func(*net.TCPConn) Site) (*Front, error) {
	f := &Front{pipes: pipes{next: make(chan net.Conn), closed: make(chan struct{})}}
	f.server = http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ConnOf(r).requests.Add(1)
			ConnOf(r).handler.ServeHTTP(w, r)
		}),
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			f.serving.Add(1)
			return context.WithValue(ctx, connKey{}, c.(pipe).conn)
		},
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				f.serving.Done()
			}
		},
		ErrorLog: log.New(io.Discard, "", 0),
	}
	var err error
	f.listener, err = listen(func(socket *net.TCPConn) { f.connect(socket, siteOf(socket)) })
	if err != nil {
		return nil, err
	}
	f.serving.Go(func() { _ = f.server.Serve(&f.pipes) }) // returns when pipes closes
	return f, nil
}

// URL returns the base URL to give to the worker.
func (f *Front) URL() string { return "http://" + f.Addr() }

// TLSURL is URL over TLS, on the same port.
func (f *Front) TLSURL() string { return "https://" + f.Addr() }

// Close ends every connection and waits for the handlers, which must return once their request's context ends.
func (f *Front) Close() {
	f.listener.Close()
	f.pipes.Close()
	f.serving.Wait()
}

// connect ends any TLS in front of the toxics, so that a cut body is half a body there too.
func (f *Front) connect(socket *net.TCPConn, site Site) {
	reader := bufio.NewReader(socket)
	var client net.Conn = buffered{socket, reader}
	if start, _ := reader.Peek(len("CONNECT ")); string(start) == "CONNECT " {
		request, err := http.ReadRequest(reader)
		if err != nil {
			return
		}
		host := request.URL.Hostname()
		if !site.Tunnel(host) {
			_, _ = io.WriteString(socket, "HTTP/1.1 403 Blocked by retrydrill\r\nContent-Length: 0\r\n\r\n")
			return
		}
		_, _ = io.WriteString(socket, "HTTP/1.1 200 OK\r\n\r\n")
		if startsTLS(reader) { // some clients tunnel plain HTTP too
			client = tls.Server(client, site.Authority.ServerConfig(host))
		}
	} else if startsTLS(reader) {
		client = tls.Server(client, &tls.Config{GetConfigForClient: site.configByName})
	}
	conn := &Conn{cutter: cutter{socket: socket}, client: client, handler: site.Handler}
	near, far := net.Pipe()
	f.pipes.next <- pipe{far, conn}
	_ = link(client, near, &conn.cutter) // the client sees the failure as a closed connection
}

func startsTLS(reader *bufio.Reader) bool {
	const handshake = 0x16
	first, _ := reader.Peek(1)
	return len(first) == 1 && first[0] == handshake
}

// configByName answers a client that sends no CONNECT, as the host that its handshake names.
func (s Site) configByName(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	if hello.ServerName == "" { // an address, as in TLSURL, is not named
		return s.Authority.ServerConfig("127.0.0.1"), nil
	}
	if !s.Tunnel(hello.ServerName) {
		return nil, errors.New("no destination stands in for that host")
	}
	return s.Authority.ServerConfig(hello.ServerName), nil
}

type buffered struct {
	net.Conn
	reader io.Reader
}

func (b buffered) Read(p []byte) (int, error) { return b.reader.Read(p) }

// pipes hands the far ends of links to the HTTP server, in memory.
type pipes struct {
	next   chan net.Conn
	closed chan struct{}
	once   sync.Once
}

type pipe struct {
	net.Conn
	conn *Conn
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.next:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

func (*pipes) Addr() net.Addr { return &net.TCPAddr{} }
