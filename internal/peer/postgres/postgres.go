// Package postgres is the target's own database as a peer: a relay that sees where statements and commits begin and end.
package postgres

import (
	"context"
	"crypto/tls"
	"net"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Database is the real database behind a Peer.
type Database interface {
	// Dial opens a connection to its server on which nothing has been said.
	Dial(context.Context) (net.Conn, error)
	DialFor(ctx context.Context, startup map[string]string, length int) (net.Conn, error)
	// Connect opens a session in it.
	Connect(context.Context) (*pgx.Conn, error)
	// URLAt leads to it through an address.
	URLAt(address string) *url.URL
}

// Peer implements peer.Peer and peer.Store. Its methods belong to the goroutine that drives the trial.
type Peer struct {
	wire.Relays
	ctx      context.Context
	cancel   context.CancelFunc
	database Database
	// tls serves a client that asks for it. The connection to the server has none.
	tls      *tls.Config
	readOnly atomic.Bool
	// monitor is nil until the first question about locks.
	monitor *pgx.Conn

	mu     sync.Mutex
	open   []*connection
	opened int
}

// New returns a Peer that nobody can reach yet.
func New(database Database, authority *wire.Authority) *Peer {
	p := &Peer{database: database, tls: authority.ServerConfig("localhost")}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Listen implements peer.Peer.
func (p *Peer) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	address, err := p.Add(func(client *net.TCPConn) { p.serve(worker, gates, client) })
	if err != nil {
		return nil, err
	}
	return config.DatabaseVariables(p.database.URLAt(address)), nil
}

// RefuseWrites implements peer.Store.
func (p *Peer) RefuseWrites(refuse bool) error {
	p.readOnly.Store(refuse)
	return nil
}

// Close implements peer.Peer.
func (p *Peer) Close() {
	p.cancel()
	p.Relays.Close()
	if p.monitor != nil {
		_ = p.monitor.Close(context.Background())
	}
	p.monitor = nil
}

// enlist numbers a connection, and returns what takes it off the list.
func (p *Peer) enlist(c *connection) (remove func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.opened++
	c.n, p.open = p.opened, append(p.open, c)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.open = slices.DeleteFunc(p.open, func(other *connection) bool { return other == c })
	}
}
