// Package postgres is the target's own database as a peer: a relay that sees where statements and commits begin and end.
package postgres

import (
	"context"
	"crypto/tls"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Database is the real database behind a Peer.
type Database interface {
	// Dial opens a connection to its server on which nothing has been said.
	Dial(context.Context) (net.Conn, error)
	// Connect opens a session in it.
	Connect(context.Context) (*pgx.Conn, error)
	// URLAt leads to it through an address.
	URLAt(address string) string
}

// Peer implements peer.Peer and peer.Store. Its methods belong to the goroutine that drives the trial.
type Peer struct {
	ctx      context.Context
	cancel   context.CancelFunc
	database Database
	// tls serves a client that asks for it. The connection to the server has none.
	tls      *tls.Config
	relays   []*wire.Relay
	cut      bool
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
	relay, err := wire.Serve(func(client *net.TCPConn) { p.serve(worker, gates, client) })
	if err != nil {
		return nil, err
	}
	if p.cut {
		relay.Cut()
	}
	p.relays = append(p.relays, relay)
	return map[string]string{"DRILL_DATABASE_URL": p.database.URLAt(relay.Addr())}, nil
}

// Cut implements peer.Store.
func (p *Peer) Cut() {
	p.cut = true
	for _, relay := range p.relays {
		relay.Cut()
	}
}

// RefuseWrites implements peer.Store.
func (p *Peer) RefuseWrites() { p.readOnly.Store(true) }

// Restore implements peer.Store.
func (p *Peer) Restore() {
	p.cut = false
	p.readOnly.Store(false)
	for _, relay := range p.relays {
		relay.Restore()
	}
}

// Close implements peer.Peer.
func (p *Peer) Close() {
	p.cancel()
	for _, relay := range p.relays {
		relay.Close()
	}
	if p.monitor != nil {
		_ = p.monitor.Close(context.Background())
	}
	p.relays, p.monitor = nil, nil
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
