package redis

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"

	"github.com/mediocregopher/radix/v4/resp/resp3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// connection joins one of a worker's connections to the server. It sends one command at a time, since a pipeline is
// not atomic, and clients that fill one by themselves never fill it alike. A goroutine reads each side.
type connection struct {
	peer   *Peer
	gates  peer.Gates
	worker string
	n      int

	client, server *net.TCPConn
	messages       chan resp3.RawMessage
	// left is closed once the client has hung up.
	left chan struct{}
	// unpaired is set once the server's messages are no longer one for each command.
	unpaired bool
	// queued holds the commands since MULTI, while inTransaction is set.
	inTransaction bool
	queued        []command
}

var errCut = errors.New("the connection was cut")

func (p *Peer) serve(worker string, gates peer.Gates, client *net.TCPConn) {
	server, err := new(net.Dialer).DialContext(p.ctx, "tcp", p.address)
	if err != nil {
		return
	}
	defer context.AfterFunc(p.ctx, func() { server.Close() })()
	c := &connection{
		peer: p, gates: gates, worker: worker, n: int(p.opened.Add(1)), client: client, server: server.(*net.TCPConn),
		messages: make(chan resp3.RawMessage), left: make(chan struct{}),
	}
	const readAhead = 256
	commands := make(chan command, readAhead)
	var readers sync.WaitGroup
	readers.Go(func() {
		defer close(c.left)
		defer close(commands)
		readCommands(client, commands)
	})
	readers.Go(func() {
		defer close(c.messages)
		readMessages(server, c.messages)
	})
	c.relay(commands)
	client.Close()
	server.Close()
	discard(commands)
	discard(c.messages)
	readers.Wait()
}

func discard[T any](rest <-chan T) {
	for range rest { // so that its sender gets to its end
	}
}

func (c *connection) relay(commands <-chan command) {
	for {
		select {
		case next, open := <-commands:
			if !open || c.forward(next) != nil {
				return
			}
		case message, open := <-c.messages:
			if !open {
				return
			}
			c.tell(message)
		}
	}
}

// tell ignores a client that has gone: what it sent before still runs, as it would without a relay.
func (c *connection) tell(message resp3.RawMessage) { _, _ = c.client.Write(message) }

func (c *connection) forward(next command) (err error) {
	c.peer.clock.see(next)
	if feature := unpairs(next); feature != "" && !c.unpaired {
		c.unpaired = true
		c.gates.Unfollowed(c.worker, feature)
	}
	if c.unpaired {
		_, err = c.server.Write(next.raw)
		return err
	}
	if next.kind, err = c.peer.monitor.kindOf(c.peer.ctx, next.name); err != nil {
		return err
	}
	switch queued := c.queued; {
	case next.name == "AUTH" && !c.inTransaction: // a client with its own settings may have a password, which the server would refuse
		c.tell(resp3.RawMessage("+OK\r\n"))
		return nil
	case next.name == "MULTI":
		c.inTransaction = true
	case next.name == "EXEC" || next.name == "DISCARD" || next.name == "RESET":
		if c.inTransaction, c.queued = false, nil; next.name == "EXEC" && len(queued) > 0 {
			next.kind.writes = true
			return c.run(next, statementOf(queued, true))
		}
	case !next.touchesData() || next.name == "SCRIPT" || next.name == "FUNCTION":
	case c.inTransaction:
		c.queued = append(queued, next)
	case next.kind.blocks:
		return c.runBlocking(next)
	case !c.lacksScript(next):
		return c.run(next, statementOf([]command{next}, false))
	}
	reply, err := c.ask(next)
	if err == nil {
		c.tell(reply)
	}
	return err
}

// unpairs names what a command turns the connection into, if its messages will no longer be replies.
func unpairs(c command) string {
	switch {
	case strings.HasSuffix(c.name, "SUBSCRIBE"):
		return "a Redis connection that subscribes to channels"
	case c.name == "MONITOR" || c.name == "SYNC" || c.name == "PSYNC":
		return "a Redis connection that monitors the server"
	case c.name == "CLIENT" && len(c.words) > 0 && strings.EqualFold(c.words[0], "REPLY"):
		return "a Redis connection that turns replies off"
	}
	return ""
}

// lacksScript reports whether a command will only be told to send its script, which is no step of the target's work.
func (c *connection) lacksScript(next command) bool {
	if !strings.HasPrefix(next.name, "EVALSHA") || len(next.words) == 0 {
		return false
	}
	has, err := c.peer.monitor.hasScript(c.peer.ctx, next.words[0])
	return err != nil || !has
}

// run takes a statement through the gates and the server.
func (c *connection) run(next command, s history.Statement) error {
	admission, err := c.admit(s)
	if err != nil {
		return err
	}
	var reply resp3.RawMessage
	var changed bool
	ask := func() (err error) {
		reply, err = c.ask(next)
		return err
	}
	if next.kind.writes {
		changed, err = c.peer.monitor.changedBy(c.peer.ctx, ask)
	} else {
		err = ask()
	}
	if err != nil {
		admission.Abandon()
		return err
	}
	return c.end(admission, reply, changed)
}

// runBlocking shows a command that waits for work to the gates only once it has its reply. It may have begun to wait long before a step was armed.
func (c *connection) runBlocking(next command) error {
	reply, err := c.ask(next)
	if err != nil {
		return err
	}
	s := statementOf([]command{next}, false)
	s.Blocking = true
	admission, err := c.admit(s)
	if err != nil {
		return err
	}
	return c.end(admission, reply, next.kind.writes && shows(reply))
}

func (c *connection) admit(s history.Statement) (*peer.Admission, error) {
	s.Connection = c.n
	admission := peer.Admit(c.gates, c.worker, s, c.left)
	if admission == nil {
		return nil, c.cut(plan.Reset)
	}
	return admission, nil
}

func (c *connection) end(admission *peer.Admission, reply resp3.RawMessage, changed bool) error {
	if !admission.End(resultOf(reply, changed)) {
		return c.cut(admission.Fault())
	}
	c.tell(reply)
	return nil
}

func (c *connection) cut(fault plan.Fault) error {
	if fault != plan.Close {
		_ = c.client.SetLinger(0)
	}
	return errCut
}

// ask sends a command and returns its reply. One that blocks ends with its client, or it would take a job for a dead worker.
func (c *connection) ask(next command) (resp3.RawMessage, error) {
	if _, err := c.server.Write(next.raw); err != nil {
		return nil, err
	}
	var left <-chan struct{}
	if next.kind.blocks && !c.inTransaction {
		left = c.left
	}
	for {
		select {
		case <-left:
			_, left = c.server.CloseWrite(), nil
		case message, open := <-c.messages:
			switch {
			case !open:
				return nil, io.EOF
			case resp3.Prefix(message[0]) != resp3.PushHeaderPrefix:
				return message, nil
			}
			c.tell(message)
		}
	}
}
