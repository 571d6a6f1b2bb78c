package postgres

import (
	"bufio"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// connection joins one of a worker's connections to the server. One goroutine reads the client, so that a client which
// hangs up is noticed while its statement is held. One forwards what that has read, and one relays the replies.
type connection struct {
	peer   *Peer
	gates  peer.Gates
	worker string
	n      int

	socket *net.TCPConn
	// client is the socket, or TLS on it.
	client     net.Conn
	fromClient *bufio.Reader
	server     net.Conn
	// left is closed once the client has hung up.
	left    chan struct{}
	session session
}

// follow relays a session, beginning with a first packet of some length.
func (c *connection) follow(first int) {
	if _, err := io.CopyN(c.server, c.fromClient, int64(first)); err != nil {
		return
	}
	c.session.expect(&reply{})
	const readAhead = 16
	batches := make(chan *batch, readAhead)
	c.left = make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		defer close(c.left)
		defer close(batches)
		for reader := newBatchReader(c.fromClient); ; {
			b, err := reader.next()
			if err != nil {
				return
			}
			batches <- b
		}
	})
	running.Go(func() {
		going := true
		for b := range batches {
			going = going && c.forward(b)
		}
		c.endRequests()
	})
	c.relayReplies()
	c.socket.Close()
	running.Wait()
	for _, admission := range c.session.abandon() {
		admission.Abandon()
	}
}

// endRequests tells the server that the client has gone. It still finishes the statement that it is at, as it would without a relay.
func (c *connection) endRequests() {
	if server, ok := c.server.(interface{ CloseWrite() error }); ok {
		_ = server.CloseWrite()
	}
}

// cut ends the connection on both sides.
func (c *connection) cut(fault plan.Fault) {
	if fault != plan.Close {
		_ = c.socket.SetLinger(0)
	}
	c.socket.Close()
	c.server.Close()
}

// forward takes a batch through the gates and on to the server, and reports whether the connection goes on.
func (c *connection) forward(b *batch) bool {
	for _, feature := range b.unfollowed {
		c.gates.Unfollowed(c.worker, feature)
	}
	if c.retires(b) {
		return false
	}
	r := c.session.unsynced()
	begun := r != nil
	switch {
	case !begun && len(b.queries) == 0 && !b.answered:
		c.changeAccess(b)
		return c.send(b.frames)
	case !begun:
		r = &reply{extended: b.extended}
	}
	if statement, isStatement := c.session.describe(b); isStatement {
		statement.Connection, statement.Pipelined = c.n, begun || !b.answered
		admission := c.admit(statement, b, r)
		switch {
		case admission == nil:
			return false
		case admission.Fault() == plan.SerializationFailure:
			return c.failToSerialize(statement, r)
		}
	}
	c.session.locked(func() { r.unsynced = !b.answered })
	if begun {
		return c.send(b.frames)
	}
	c.changeAccess(b)
	c.session.expect(r)
	return c.send(b.frames)
}

// retires reports whether a batch is the client's goodbye, and the server's process has been kept from it for another client.
func (c *connection) retires(b *batch) (atRest bool) {
	server, reusable := c.server.(interface{ Retire() bool })
	c.session.locked(func() { atRest = len(c.session.due) == 0 && c.session.status == idle })
	return reusable && atRest && string(b.frames) == "X\x00\x00\x00\x04" && server.Retire()
}

// changeAccess makes the session read-only before a batch, or ends that, as the peer has been told.
func (c *connection) changeAccess(b *batch) {
	if sql := c.session.accessChange(c.peer.readOnly.Load()); sql != "" && !b.continues {
		c.session.setAccess(sql)
		c.queryAside(sql)
	}
	if len(b.queries) > 0 {
		c.session.doubtAccess()
	}
}

// queryAside runs the relay's own SQL under a name, since a simple query would destroy the client's unnamed statement.
func (c *connection) queryAside(sql string) {
	const name = "retrydrill_aside"
	var frames []byte
	for _, message := range []pgproto3.FrontendMessage{
		&pgproto3.Close{ObjectType: 'S', Name: name}, // in case an error kept the last one from being closed
		&pgproto3.Parse{Name: name, Query: sql}, &pgproto3.Bind{DestinationPortal: name, PreparedStatement: name}, &pgproto3.Execute{Portal: name},
		&pgproto3.Close{ObjectType: 'P', Name: name}, &pgproto3.Close{ObjectType: 'S', Name: name}, &pgproto3.Sync{},
	} {
		frames, _ = message.Encode(frames) // only a huge message fails
	}
	c.session.expect(&reply{own: true})
	c.send(frames)
}

// admit makes a reply that of a statement, or cuts the connection and returns nil.
// In a pipeline, the statement before it ends here: the Sync, and so the commit, belongs to the last.
func (c *connection) admit(s history.Statement, b *batch, r *reply) *peer.Admission {
	if earlier, result := c.session.takeStatement(r); earlier != nil && !earlier.End(result) {
		c.cut(earlier.Fault())
		return nil
	}
	admission := peer.Admit(c.gates, c.worker, s, c.left)
	if admission == nil {
		c.cut(plan.Reset)
		return nil
	}
	c.session.locked(func() {
		r.admission, r.withheld = admission, admission.Withholds()
		r.hidesWrites = slices.ContainsFunc(b.queries, func(q query) bool { return q.hidesWrites })
		r.writes = slices.ContainsFunc(b.queries, func(q query) bool { return q.writes })
	})
	return admission
}

// failToSerialize has the server itself raise the error in place of a statement, so that the transaction is left as it would be.
func (c *connection) failToSerialize(s history.Statement, r *reply) bool {
	const raise = `DO $$BEGIN RAISE 'could not serialize access due to concurrent update' USING ERRCODE = '40001'; END$$`
	if s.Ends {
		c.query("ROLLBACK", &reply{own: true})
	}
	return c.query(raise, r)
}

func (c *connection) query(sql string, r *reply) bool {
	frame, err := (&pgproto3.Query{String: sql}).Encode(nil)
	c.session.expect(r)
	return err == nil && c.send(frame)
}

func (c *connection) send(frames []byte) bool {
	_, err := c.server.Write(frames)
	return err == nil
}
