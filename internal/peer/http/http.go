// Package http is the peer that serves a trial's fake destinations over HTTP.
package http

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// Options tie the peer to its trial.
type Options struct {
	// Fake is given to each destination, with a seed of its own.
	Fake      fake.Options
	Authority *wire.Authority
	// Gates takes the requests to DRILL_SHARED_URL that cannot be traced to a worker, as setup's.
	Gates peer.Gates
	// Delay is the longest that a toxic withholds an answer.
	Delay  time.Duration
	Guests []peer.Guest
}

// Peer holds all of a config's destinations, since a worker has one proxy for them all.
// Its exported methods belong to the goroutine that drives the trial.
type Peer struct {
	options      Options
	destinations []*destination
	Fronts
	// shared is nil until a worker is told of it.
	shared *shared

	lagging atomic.Bool

	// mu is held from a commit until it is recorded, so that the history has effects in their true order.
	mu     sync.Mutex
	events []peer.Event
}

var _ interface {
	peer.Peer
	peer.Notifier
	peer.Payable
	peer.Searchable
	peer.Remote
} = (*Peer)(nil)

type destination struct {
	*fake.Destination
	contract *fake.Contract
}

// New returns fresh destinations.
func New(contracts []*fake.Contract, options Options) *Peer {
	p := &Peer{options: options}
	for i, contract := range contracts {
		own := options.Fake
		own.Seed += uint64(i)
		p.destinations = append(p.destinations, &destination{fake.New(contract, own), contract})
	}
	return p
}

// Listen opens a listener for each destination. The first is also the worker's proxy, which forwards nothing.
func (p *Peer) Listen(worker string, gates peer.Gates) (map[string]string, error) {
	r := &router{peer: p, worker: worker, gates: gates}
	if len(p.destinations) == 0 {
		return p.listenAsProxy(r)
	}
	if err := p.listenShared(); err != nil {
		return nil, err
	}
	first := p.destinations[0]
	env := map[string]string{"DRILL_SHARED_URL": p.shared.front.URL()}
	r.addresses.Store(p.shared.front.Addr(), first)
	for _, d := range p.destinations {
		front, err := wire.NewFront(r.site(d))
		if err != nil {
			return nil, err
		}
		r.addresses.Store(front.Addr(), d)
		if err := p.Add(front); err != nil {
			return nil, err
		}
		variable := config.Variable("DRILL_URL", d.contract.Name())
		env[variable] = front.URL()
		if d == first {
			env["DRILL_URL"], env["DRILL_TLS_URL"] = front.URL(), front.TLSURL()
			p.shared.add(variable+"="+front.URL(), r.site(d))
		}
	}
	return withProxy(env, env["DRILL_URL"]), nil
}

// listenShared opens the listener of DRILL_SHARED_URL, unless it is open.
func (p *Peer) listenShared() error {
	if p.shared != nil {
		return nil
	}
	untraced := &router{peer: p, worker: history.SetupWorker, gates: p.options.Gates}
	opened, err := newShared(untraced.site(p.destinations[0]))
	if err != nil {
		return err
	}
	p.shared = opened
	return p.Add(opened.front)
}

// listenAsProxy keeps a worker without a destination from reaching other hosts, like any other.
func (p *Peer) listenAsProxy(r *router) (map[string]string, error) {
	front, err := wire.NewFront(r.site(nil))
	if err != nil {
		return nil, err
	}
	p.all = append(p.all, front)
	return withProxy(map[string]string{}, front.URL()), nil
}

func withProxy(env map[string]string, url string) map[string]string {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env[name] = url
	}
	return env
}

// Events implements peer.Notifier.
func (p *Peer) Events() []peer.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.events)
}

// Lag implements peer.Searchable.
func (p *Peer) Lag(lagging bool) { p.lagging.Store(lagging) }

// Crowd implements peer.Searchable.
func (p *Peer) Crowd() {
	for _, d := range p.destinations {
		d.Crowd()
	}
}
