package mysql

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/peer"
)

// connection joins one of a worker's connections to the server. One goroutine reads the client, so that a client which
// hangs up is noticed while its statement is held. Another relays one command after the other, each with its reply.
type connection struct {
	database *database
	// gates is nil on the way for services and for the harness's questions.
	gates  peer.Gates
	worker string
	// id is the server's number for it, and n the trial's.
	id string
	n  int

	socket         *net.TCPConn
	upstream       net.Conn
	client, server *link
	fromClient     chan message
	// left is closed once the client has hung up.
	left    chan struct{}
	session session
}

func (d *database) serve(worker string, gates peer.Gates, socket *net.TCPConn) {
	upstream, err := d.server.dial(d.ctx)
	if err != nil {
		return // the client sees the failure as a closed connection
	}
	defer context.AfterFunc(d.ctx, func() { upstream.Close() })()
	const readAhead = 16
	c := &connection{
		database: d, gates: gates, worker: worker, socket: socket, upstream: upstream, client: newLink(socket), server: newLink(upstream),
		fromClient: make(chan message, readAhead), left: make(chan struct{}),
	}
	go c.readClient()
	c.follow()
	upstream.Close()
	socket.Close()
	for range c.fromClient { // until readClient has ended
	}
}

func (c *connection) readClient() {
	defer close(c.fromClient)
	defer close(c.left)
	for {
		m, err := c.client.read()
		if err != nil {
			return
		}
		c.fromClient <- m
	}
}

// follow relays a session until either side ends it, or a fault does.
func (c *connection) follow() {
	if c.handshake() != nil {
		return
	}
	if c.gates != nil {
		c.n = c.database.connections.add(c.id, c.worker)
		defer c.database.connections.remove(c.id)
	}
	for command := range c.fromClient {
		if len(command.payload) == 0 || c.relay(command) != nil {
			return
		}
	}
}

// relay passes on one command and its reply. An error ends the connection.
func (c *connection) relay(command message) error {
	kind, body := command.payload[0], command.payload[1:]
	switch kind {
	case mysql.COM_QUERY:
		return c.run(command, c.session.readSQL(string(body)))
	case mysql.COM_STMT_EXECUTE:
		return c.run(command, c.session.prepared.execute(body))
	case mysql.COM_INIT_DB: // a client with its own settings has its own name for the database
		command.payload = append([]byte{kind}, c.database.name...)
	}
	if err := c.server.write(command); err != nil {
		return err
	}
	r := &reply{connection: c}
	defer r.deliver()
	switch kind {
	case mysql.COM_QUIT:
		return io.EOF
	case mysql.COM_STMT_PREPARE:
		id, parameters, err := r.readPrepared()
		c.session.prepared.add(id, parameters, c.session.readSQL(string(body)))
		return err
	case mysql.COM_STMT_SEND_LONG_DATA:
		c.session.prepared.addLongData(body)
		return nil
	case mysql.COM_STMT_CLOSE:
		c.session.prepared.close(body)
		return nil
	case mysql.COM_STMT_FETCH, mysql.COM_FIELD_LIST:
		_, err := r.readList()
		return err
	case mysql.COM_CHANGE_USER:
		return c.authenticate()
	case mysql.COM_RESET_CONNECTION:
		m, err := r.next()
		if m.is(mysql.OK_HEADER) {
			c.session = session{status: readOK(m.payload).status}
		}
		return err
	case mysql.COM_STMT_RESET:
		c.session.prepared.reset(body)
		fallthrough
	case mysql.COM_PING, mysql.COM_INIT_DB, mysql.COM_SET_OPTION, mysql.COM_STATISTICS, mysql.COM_PROCESS_KILL, mysql.COM_REFRESH, mysql.COM_DEBUG:
		_, err := r.next()
		return err
	}
	c.unfollowed(fmt.Sprintf("a MySQL connection from its command %#02x on", kind))
	return c.passUnread()
}

// passFromClient passes on the client's next message, in the middle of a command.
func (c *connection) passFromClient() (message, error) {
	m, open := <-c.fromClient
	if !open {
		return m, io.EOF
	}
	return m, c.server.write(m)
}

// passUnread joins the two sides until one of them hangs up.
func (c *connection) passUnread() (err error) {
	var replies sync.WaitGroup
	replies.Go(func() {
		_, _ = io.Copy(c.socket, c.server.buffer) // it ends with either side
		c.socket.Close()
	})
	for err == nil {
		_, err = c.passFromClient()
	}
	c.upstream.Close()
	replies.Wait()
	return err
}

func (c *connection) unfollowed(feature string) {
	if c.gates != nil {
		c.gates.Unfollowed(c.worker, feature)
	}
}
