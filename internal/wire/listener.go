package wire

import (
	"fmt"
	"net"
	"sync"
)

// listener accepts connections on loopback, and owns them and their goroutines.
type listener struct {
	socket *net.TCPListener
	owned  sync.WaitGroup

	mu       sync.Mutex
	open     map[*net.TCPConn]bool
	refusing bool
}

func listen(serve func(*net.TCPConn)) (*listener, error) {
	socket, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("listening on loopback: %w", err)
	}
	l := &listener{socket: socket, open: map[*net.TCPConn]bool{}}
	l.owned.Go(func() {
		for {
			conn, err := socket.AcceptTCP()
			if err != nil {
				return
			}
			if l.admit(conn) {
				l.owned.Go(func() {
					defer l.forget(conn)
					serve(conn)
				})
			}
		}
	})
	return l, nil
}

// maxConnections keeps a target that leaks connections from using up the harness's descriptors.
const maxConnections = 512

func (l *listener) admit(conn *net.TCPConn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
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
	if l.refusing = refusing; refusing {
		for conn := range l.open {
			_ = conn.SetLinger(0)
			conn.Close()
		}
	}
}

// Addr returns the host and port to connect to.
func (l *listener) Addr() string { return l.socket.Addr().String() }

// Close ends every connection and waits for its goroutines.
func (l *listener) Close() {
	l.socket.Close()
	l.refuse(true)
	l.owned.Wait()
}
