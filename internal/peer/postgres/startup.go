package postgres

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/retrydrill/retrydrill/internal/peer"
)

// The codes of a first packet that is no startup message.
const (
	cancelRequest = 80877102
	sslRequest    = 80877103
	gssRequest    = 80877104
)

// longestFirstPacket is the server's own limit.
const longestFirstPacket = 10_000

// serve relays one connection until it ends. Without gates, it follows none of its statements.
func (p *Peer) serve(worker string, gates peer.Gates, socket *net.TCPConn) {
	c := &connection{peer: p, worker: worker, gates: gates, socket: socket, client: socket}
	first, err := c.negotiate()
	if err != nil {
		return
	}
	var startup pgproto3.StartupMessage
	starts := len(first) > 0 && startup.Decode(first[4:]) == nil
	if starts {
		c.server, err = p.database.DialFor(p.ctx, startup.Parameters, len(first))
	} else {
		c.server, err = p.database.Dial(p.ctx)
	}
	if err != nil {
		return // the client sees a closed connection
	}
	defer c.server.Close()
	defer context.AfterFunc(p.ctx, func() { c.server.Close() })()

	switch {
	case gates == nil, len(first) > 0 && binary.BigEndian.Uint32(first[4:]) == cancelRequest:
		c.passThrough()
	case !starts:
		gates.Unfollowed(worker, "a connection that does not start as protocol 3 does")
		c.passThrough()
	case startup.Parameters["replication"] != "":
		gates.Unfollowed(worker, "a replication connection")
		c.passThrough()
	default:
		defer p.enlist(c)()
		c.follow(len(first))
	}
}

// negotiate answers requests for encryption, and returns the packet after them, which it leaves unread.
// That is nil if the bytes are no first packet at all.
func (c *connection) negotiate() ([]byte, error) {
	c.fromClient = bufio.NewReaderSize(c.client, longestFirstPacket)
	for {
		head, err := c.fromClient.Peek(8)
		if err != nil {
			return nil, err
		}
		length, code := binary.BigEndian.Uint32(head), binary.BigEndian.Uint32(head[4:])
		switch {
		case length < 8 || length > longestFirstPacket:
			return nil, nil
		case code == sslRequest:
			_, err = c.client.Write([]byte("S"))
			c.client = tls.Server(c.socket, c.peer.tls)
		case code == gssRequest:
			_, err = c.client.Write([]byte("N"))
		default:
			return c.fromClient.Peek(int(length))
		}
		if err != nil {
			return nil, err
		}
		c.fromClient.Reset(c.client)
	}
}

// passThrough copies bytes until either side ends.
func (c *connection) passThrough() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = io.Copy(c.server, c.fromClient)
		c.endRequests()
	}()
	_, _ = io.Copy(c.client, c.server)
	c.socket.Close()
	<-done
}
