package pgserver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// DialFor is Dial for a client whose startup message, of some length, is about to be passed on. A client that names another
// database has its own settings, and so its own user and password. It is logged in to this one, whatever they are.
func (d *Database) DialFor(ctx context.Context, startup map[string]string, length int) (net.Conn, error) {
	if startup["database"] == d.name {
		return d.Dial(ctx)
	}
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
	return &loggedIn{Conn: taken.Conn, replies: io.MultiReader(&greeting, taken.Conn), unwanted: length}, err
}

// loggedIn is a connection that seems to accept a startup message without asking for a password.
type loggedIn struct {
	net.Conn
	replies io.Reader
	// unwanted is how much of that message has yet to be written.
	unwanted int
}

func (c *loggedIn) Read(p []byte) (int, error) { return c.replies.Read(p) }

func (c *loggedIn) Write(p []byte) (int, error) {
	dropped := min(c.unwanted, len(p))
	if c.unwanted -= dropped; dropped == len(p) {
		return dropped, nil
	}
	n, err := c.Conn.Write(p[dropped:])
	return dropped + n, err
}

func (c *loggedIn) CloseWrite() error {
	if conn, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return conn.CloseWrite()
	}
	return nil
}
