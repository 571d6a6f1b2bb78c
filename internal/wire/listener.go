package wire

import (
	"io"
	"net"
	"sync"

	"github.com/retrydrill/retrydrill/internal/process"
)

// listener accepts connections on loopback, and owns them and their goroutines.
type listener struct {
	address *net.TCPAddr
	// reservation keeps the port ours while nothing listens on it.
	reservation io.Closer
	serve       func(*net.TCPConn)
	owned       sync.WaitGroup

	// entering guards the entrances and their state. The first entrance is on the harness's own network.
	entering  sync.Mutex
	entrances []*entrance
	state     state

	mu       sync.Mutex
	open     map[*net.TCPConn]bool
	refusing bool
	// refused counts the connections that were reset or turned away while it was refusing.
	refused int
}

func listen(serve func(*net.TCPConn)) (*listener, error) {
	port, reservation, err := process.ReservePort()
	if err != nil {
		return nil, err
	}
	l := &listener{
		address: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}, reservation: reservation,
		serve: serve, open: map[*net.TCPConn]bool{},
	}
	if err := l.enter(hostNetwork{}, port); err != nil {
		reservation.Close()
		return nil, err
	}
	listeners.Store(port, l)
	return l, nil
}

// accept serves a socket until it is closed.
func (l *listener) accept(socket *net.TCPListener) {
	l.owned.Go(func() {
		for {
			conn, err := socket.AcceptTCP()
			if err != nil {
				return
			}
			if l.admit(conn) {
				l.owned.Go(func() {
					defer l.forget(conn)
					l.serve(conn)
				})
			}
		}
	})
}

// maxConnections keeps a target that leaks connections from using up the harness's descriptors.
const maxConnections = 512

func (l *listener) admit(conn *net.TCPConn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.refusing {
		l.refused++
	}
	if l.refusing || len(l.open) >= maxConnections {
		conn.Close()
		return false
	}
	l.open[conn] = true
	return true
}

func (l *listener) forget(conn *net.TCPConn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	conn.Close()
	delete(l.open, conn)
}

// refuse resets every open connection and turns new ones away, or stops doing so.
func (l *listener) refuse(all bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refusing = all
	if all {
		for conn := range l.open {
			if !clientHasLeft(conn) {
				l.refused++
			}
			_ = conn.SetLinger(0)
			conn.Close()
		}
	}
}

// Addr returns the host and port to connect to.
func (l *listener) Addr() string { return l.address.String() }

// Close ends every connection and waits for its goroutines.
func (l *listener) Close() {
	listeners.Delete(l.address.Port)
	_ = l.become(closed) // only opening can fail
	l.owned.Wait()
	l.reservation.Close()
}
