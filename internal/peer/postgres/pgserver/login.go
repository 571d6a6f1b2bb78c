package pgserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// DialFor is Dial for a client whose startup message, of some length, is about to be passed on. A client that names another
// database has its own settings, and so its own user and password. It is logged in to this one, whatever they are.
// Only one that names this database and a user of its own logs in by itself.
func (d *Database) DialFor(ctx context.Context, startup map[string]string, length int) (net.Conn, error) {
	if startup["database"] == d.name && (startup["user"] != d.server.config.User || startup["replication"] != "") {
		return d.Dial(ctx)
	}
	settings := fmt.Sprint(startup)
	b := d.spare.take(settings)
	if b == nil {
		var err error
		if b, err = d.logIn(ctx, startup); err != nil {
			return nil, err
		}
	}
	b.settings = settings
	return &loggedIn{Conn: b.conn, backend: b, spare: &d.spare, replies: io.MultiReader(bytes.NewReader(b.greeting), b.conn), unwanted: length}, nil
}

func (d *Database) logIn(ctx context.Context, startup map[string]string) (*backend, error) {
	config := d.server.config.Config.Copy()
	d.configure(config)
	for name, value := range startup {
		if name != "user" && name != "database" {
			config.RuntimeParams[name] = value
		}
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	// After a slow write, pgconn reads in the background, and would swallow the reply to the client's first statement.
	if err := conn.SyncConn(ctx); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	taken, err := conn.Hijack()
	if err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	var greeting bytes.Buffer
	server := pgproto3.NewBackend(nil, &greeting)
	server.Send(&pgproto3.AuthenticationOk{})
	for name, value := range taken.ParameterStatuses {
		server.Send(&pgproto3.ParameterStatus{Name: name, Value: value})
	}
	server.Send(&pgproto3.BackendKeyData{ProcessID: taken.PID, SecretKey: taken.SecretKey})
	server.Send(&pgproto3.ReadyForQuery{TxStatus: taken.TxStatus})
	err = server.Flush()
	return &backend{conn: taken.Conn, greeting: greeting.Bytes()}, err
}

// loggedIn is a connection that seems to accept a startup message without asking for a password.
type loggedIn struct {
	net.Conn
	replies io.Reader
	// unwanted is how much of that message has yet to be written.
	unwanted int

	backend *backend
	spare   *spares
	// marked is set once the session may have done what DISCARD ALL does not undo, and retired once it has ended well.
	// unread is set once a Read has met that end, so that no other will follow.
	marked, retired, unread atomic.Bool
	closing                 sync.Once
}

// Retire stands for the client's last message, at a time when the server owes it nothing and has no transaction open.
// It reports whether it has ended the connection, so that the server's process can be used again.
func (c *loggedIn) Retire() bool {
	if c.marked.Load() {
		return false
	}
	c.retired.Store(true)
	return c.SetReadDeadline(time.Now()) == nil
}

// Close may come at any time. It keeps the process only if nothing reads from that any more.
func (c *loggedIn) Close() (err error) {
	c.closing.Do(func() {
		if !c.unread.Load() || !c.spare.keep(c.backend) {
			err = c.Conn.Close()
		}
	})
	return err
}

func (c *loggedIn) Read(p []byte) (int, error) {
	n, err := c.replies.Read(p)
	if c.retired.Load() && errors.Is(err, os.ErrDeadlineExceeded) {
		c.unread.Store(true)
	}
	return n, err
}

func (c *loggedIn) Write(p []byte) (int, error) {
	dropped := min(c.unwanted, len(p))
	if c.unwanted -= dropped; dropped == len(p) {
		return dropped, nil
	}
	if leavesMark(p) {
		c.marked.Store(true)
		c.spare.close()
	}
	n, err := c.Conn.Write(p[dropped:])
	return dropped + n, err
}

func (c *loggedIn) CloseWrite() error {
	if conn, ok := c.Conn.(interface{ CloseWrite() error }); ok && !c.retired.Load() {
		return conn.CloseWrite()
	}
	return nil
}
