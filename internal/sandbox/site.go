package sandbox

import (
	"context"
	"net"
	"slices"
	"strconv"
	"sync"

	"github.com/retrydrill/retrydrill/internal/wire"
)

// Trial is what a Site knows of its trial. Its functions are called on other goroutines.
type Trial struct {
	// Fakes reports whether a peer stands in for a host.
	Fakes func(host string) bool
	// Refused and Reached are told of the addresses that a worker was kept from, and of the real servers that it got to.
	Refused, Reached func(worker, address string)
	// LearnsTrust has the programs watched for the bundles of certificates that they open. That slows their starts.
	LearnsTrust bool
}

// Site is one trial's part of the sandbox. It is safe for concurrent use.
type Site struct {
	guard *Guard
	trial Trial

	mu    sync.Mutex
	cells []*Cell
	// own has the ports of the trial's own servers on the machine's loopback.
	own    []int
	relays map[exit]*wire.Relay
}

// exit is an address in a cell or, if that is nil, as the harness sees it.
type exit struct {
	cell    *Cell
	address string
}

// NewSite returns a Site without cells. The caller must Close it, once its programs have ended.
func (g *Guard) NewSite(trial Trial) *Site {
	return &Site{guard: g, trial: trial, relays: map[exit]*wire.Relay{}}
}

// Own says that a server of the trial's own listens at an address on the machine's loopback.
func (s *Site) Own(address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.own = append(s.own, PortOf(address))
}

func (s *Site) owns(port int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.own, port)
}

// PortOf returns the port of "host:port", or 0.
func PortOf(address string) int {
	_, text, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(text)
	return port
}

// relayTo returns the port of a listener that passes connections on.
func (s *Site) relayTo(to exit) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.relays[to] == nil {
		relay, err := wire.NewRelayTo(func() (net.Conn, error) {
			ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
			defer cancel()
			return to.cell.Dial(ctx, to.address)
		})
		if err != nil {
			return 0, err
		}
		s.relays[to] = relay
	}
	return PortOf(s.relays[to].Addr()), nil
}

func (s *Site) add(c *Cell) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cells = append(s.cells, c)
}

func (s *Site) allCells() []*Cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.cells)
}

// Close ends the cells and their relays.
func (s *Site) Close() {
	for _, c := range s.allCells() {
		c.close()
	}
	for _, relay := range s.relays {
		relay.Close()
	}
}
