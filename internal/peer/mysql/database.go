package mysql

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/go-mysql-org/go-mysql/client"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// database is one trial's database, with the relays that lead to it.
type database struct {
	wire.Relays
	ctx    context.Context
	cancel context.CancelFunc
	server *server
	name   string
	// direct is the address of the relay that has no gates.
	direct      string
	readOnly    atomic.Bool
	clock       sessionClock
	connections roster
}

var _ interface {
	peer.Store
	peer.Database
	peer.Durable
	peer.Direct
	peer.Clocked
} = (*database)(nil)

// NewPeer implements peer.Server.
func (s *server) NewPeer(ctx context.Context, _ peer.Trial) (_ peer.Peer, err error) {
	d := &database{server: s, name: "retrydrill_" + strings.ToLower(rand.Text())}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	// The server would finish a creation that we cancelled, and nobody would drop that database.
	if err = s.exec(context.WithoutCancel(ctx), s.template.script(d.name)...); err == nil {
		d.direct, err = d.Add(func(socket *net.TCPConn) { d.serve("", nil, socket) })
	}
	if err != nil {
		d.Close()
		_ = d.Drop() // there may be half a copy
		return nil, fmt.Errorf("creating the trial's database: %w", err)
	}
	return d, nil
}

func (d *database) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	address, err := d.Add(func(socket *net.TCPConn) { d.serve(worker, gates, socket) })
	if err != nil {
		return nil, err
	}
	return d.variables(address), nil
}

func (d *database) Direct() map[string]string { return d.variables(d.direct) }

func (d *database) variables(address string) map[string]string {
	user := url.User(d.server.user)
	if d.server.password != "" {
		user = url.UserPassword(d.server.user, d.server.password)
	}
	return config.DatabaseVariables(&url.URL{Scheme: "mysql", User: user, Host: address, Path: "/" + d.name})
}

func (d *database) RefuseWrites(refuse bool) error {
	d.readOnly.Store(refuse)
	return nil
}

func (d *database) Close() {
	d.cancel()
	d.Relays.Close()
}

func (d *database) Drop() error { return d.server.drop(d.name) }

// drop first ends the sessions that are still in the database, since their locks would hold it up.
func (s *server) drop(name string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	err := s.session(ctx, "", func(conn *client.Conn) error {
		sessions, err := texts(conn, "SELECT id FROM information_schema.processlist WHERE db = '"+name+"'")
		if err != nil {
			return err
		}
		for _, session := range sessions {
			_ = execute(conn, "KILL "+session[0]) // it may have ended by itself
		}
		return execute(conn, "DROP DATABASE IF EXISTS "+name)
	})
	if err != nil {
		return fmt.Errorf("dropping the database %s: %w", name, err)
	}
	return nil
}
