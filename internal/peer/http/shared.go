package http

import (
	"net"
	"sync"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// shared is the one way to the first destination that all workers are told of. Each connection is served as if it had
// come to its sender's own listener.
type shared struct {
	front *wire.Front
	// untraced serves a connection whose sender is not found.
	untraced wire.Site

	mu sync.Mutex
	// sites has each worker's and role's own, by an entry that only their environment has.
	sites map[string]wire.Site
}

func newShared(untraced wire.Site) (s *shared, err error) {
	s = &shared{untraced: untraced, sites: map[string]wire.Site{}}
	s.front, err = wire.NewSharedFront(s.siteOf)
	return s, err
}

func (s *shared) add(entry string, site wire.Site) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sites[entry] = site
}

func (s *shared) siteOf(conn *net.TCPConn) wire.Site {
	for environment := range process.ClientEnvironments(conn) {
		if site, found := s.find(environment); found {
			return site
		}
	}
	return s.untraced
}

func (s *shared) find(environment []string) (wire.Site, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range environment {
		if site, found := s.sites[entry]; found {
			return site, true
		}
	}
	return wire.Site{}, false
}
