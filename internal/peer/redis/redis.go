// Package redis is the target's own Redis as a peer: a relay that hands each command to the gates as a statement.
package redis

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Peer implements peer.Peer, peer.Store and peer.Expiring. Its methods belong to the goroutine that drives the trial.
type Peer struct {
	wire.Relays
	ctx     context.Context
	cancel  context.CancelFunc
	address string
	monitor *monitor
	// readOnly is what RefuseWrites was last told.
	readOnly bool
	opened   atomic.Int64
	clock    serverClock
}

// New connects to a server that is the trial's alone, and returns a Peer that nobody can reach yet.
func New(ctx context.Context, address string) (*Peer, error) {
	m, err := newMonitor(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("connecting to the trial's Redis: %w", err)
	}
	p := &Peer{address: address, monitor: m}
	p.ctx, p.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return p, nil
}

// variables lead to Redis through an address.
func variables(address string) map[string]string {
	return map[string]string{urlVariable: "redis://" + address + "/0"}
}

// Listen implements peer.Peer.
func (p *Peer) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	address, err := p.Add(func(client *net.TCPConn) { p.serve(worker, gates, client) })
	if err != nil {
		return nil, err
	}
	return variables(address), nil
}

// RefuseWrites implements peer.Store.
func (p *Peer) RefuseWrites(refuse bool) error {
	p.readOnly = refuse
	return p.monitor.refuseWrites(p.ctx, refuse)
}

// Waits implements peer.Store. Redis has no locks of its own.
func (p *Peer) Waits(context.Context) ([]peer.Wait, error) { return nil, nil }

// Age implements peer.Expiring.
func (p *Peer) Age(by time.Duration) error {
	p.clock.fallBehind()
	if !p.readOnly {
		return p.monitor.age(p.ctx, by)
	}
	if err := p.RefuseWrites(false); err != nil {
		return err
	}
	if err := p.monitor.age(p.ctx, by); err != nil {
		return err
	}
	return p.RefuseWrites(true)
}

// Close implements peer.Peer.
func (p *Peer) Close() {
	p.cancel()
	p.Relays.Close()
	_ = p.monitor.conn.Close() // it fails only if it is closed already
}
