package wire

import (
	"fmt"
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
	// socket and fillers belong to the goroutine that made the listener.
	socket  *net.TCPListener
	fillers []net.Conn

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
	if err := l.bind(); err != nil {
		reservation.Close()
		return nil, err
	}
	l.accept()
	return l, nil
}

func (l *listener) bind() (err error) {
	l.socket, err = net.ListenTCP("tcp4", l.address)
	if err != nil {
		return fmt.Errorf("listening on loopback: %w", err)
	}
	return nil
}

// accept serves the socket until it is closed.
func (l *listener) accept() {
	socket := l.socket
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
func (l *listener) refuse(refusing bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refusing = refusing
	if refusing {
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
	l.unbind()
	l.refuse(true)
	l.owned.Wait()
	l.reservation.Close()
}
