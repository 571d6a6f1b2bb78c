package wire

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Network is a loopback interface: the harness's own, or that of a worker's namespace. It must be comparable.
type Network interface {
	Listen(address string) (net.Listener, error)
	Dial(ctx context.Context, address string) (net.Conn, error)
}

type hostNetwork struct{}

func (hostNetwork) Listen(address string) (net.Listener, error) { return net.Listen("tcp4", address) }

func (hostNetwork) Dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp4", address)
}

// listeners has every open *listener by its port.
var listeners sync.Map

// Extend has the harness's listener on a port take connections at some port of another Network too, and reports whether there is such a one.
// Those connections are served directly, so a reset or a refusal is as real there as anywhere.
func Extend(port int, to Network, at int) (found bool, _ error) {
	l, found := listeners.Load(port)
	if !found {
		return false, nil
	}
	return true, l.(*listener).enter(to, at)
}

// state is what a listener does with attempts to connect.
type state int

const (
	accepting state = iota
	refusing
	stalling
	closed
)

// entrance is a listener's socket on one Network.
type entrance struct {
	network Network
	port    int
	// socket is nil while the kernel is to refuse connections.
	socket  *net.TCPListener
	fillers []net.Conn
}

func (l *listener) enter(network Network, port int) error {
	l.entering.Lock()
	defer l.entering.Unlock()
	if slices.ContainsFunc(l.entrances, func(e *entrance) bool { return e.network == network && e.port == port }) {
		return nil
	}
	e := &entrance{network: network, port: port}
	if err := l.arrange(e); err != nil {
		e.shut()
		return err
	}
	l.entrances = append(l.entrances, e)
	return nil
}

// become resets the open connections, unless the listener is to accept again.
func (l *listener) become(next state) (err error) {
	l.entering.Lock()
	defer l.entering.Unlock()
	l.state = next
	for _, e := range l.entrances {
		e.shut()
	}
	l.refuse(next != accepting)
	for _, e := range l.entrances {
		err = errors.Join(err, l.arrange(e))
	}
	return err
}

// arrange brings an entrance that is shut into the listener's state.
func (l *listener) arrange(e *entrance) error {
	if l.state == refusing || l.state == closed {
		return nil
	}
	socket, err := e.network.Listen(fmt.Sprint("127.0.0.1:", e.port))
	if err != nil {
		return fmt.Errorf("listening on loopback: %w", err)
	}
	if e.socket = socket.(*net.TCPListener); l.state == stalling {
		return e.fill()
	}
	l.accept(e.socket)
	return nil
}

// fill leaves attempts to connect unanswered. A kernel drops them once the queue of a socket that accepts nothing is full.
func (e *entrance) fill() error {
	e.control(func(fd int) { _ = syscall.Listen(fd, 0) }) // a longer queue only takes more to fill
	const longestQueue = 256
	for timeout := time.Minute; len(e.fillers) < longestQueue; timeout = 20 * time.Millisecond {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		filler, err := e.network.Dial(ctx, e.socket.Addr().String())
		cancel()
		if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
			return nil
		}
		if err != nil {
			return fmt.Errorf("filling a listener's queue: %w", err)
		}
		e.fillers = append(e.fillers, filler)
	}
	return errors.New("this system does not let connections to loopback time out")
}

func (e *entrance) shut() {
	if e.socket != nil {
		// A child that is being forked has a copy of the socket, which would go on listening after Close.
		e.control(func(fd int) { _ = syscall.Shutdown(fd, syscall.SHUT_RD) })
		e.socket.Close()
	}
	for _, filler := range e.fillers {
		filler.Close()
	}
	e.socket, e.fillers = nil, nil
}

func (e *entrance) control(change func(fd int)) {
	if raw, err := e.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { change(int(fd)) }) // fails only on a closed socket
	}
}
