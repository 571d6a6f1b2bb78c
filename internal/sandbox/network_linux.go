//go:build amd64 || arm64

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/trap"
)

// network is a worker's network namespace. It implements wire.Network.
type network struct {
	// socket makes one in the namespace.
	socket func(family, style int) (int, error)
	// view is the folder of /proc that has its tables. A container's has none.
	view string
	// helper is what the harness keeps running for it: its name server, or its keeper.
	helper  io.Closer
	serving sync.WaitGroup

	mu     sync.Mutex
	closed bool
	// taken has the ports on which the harness listens in it.
	taken []int
}

// tryNamespaces makes the run's mount namespace, and checks that a cell can be made and a program's socket reached.
func (g *Guard) tryNamespaces() (err error) {
	if g.mounts, err = newMounts(g.options.Dir); err != nil {
		return err
	}
	g.Kind = Namespaces
	site := g.NewSite(Trial{})
	defer site.Close()
	if _, err := site.NewCell(""); err != nil {
		return err
	}
	if err := trap.WithFile(os.Getpid(), int(g.mounts.namespace.Fd()), func(int) error { return nil }); err != nil {
		return fmt.Errorf("pidfd_getfd: %w", err)
	}
	return nil
}

func (c *Cell) open(kind Kind, handlers []trap.Handler) (err error) {
	prepare, guard := func() error { return nil }, c.site.guard
	switch kind {
	case Namespaces:
		c.network = &network{}
		prepare, handlers = func() error { return c.network.make(guard.mounts) }, append(handlers, c.routeHandler())
		if c.site.trial.LearnsTrust {
			handlers = append(handlers, c.trustHandler())
		}
	case Filter:
		handlers = append(handlers, c.filterHandler())
	case Open:
	}
	if c.thread, err = trap.NewThread(func() error { return errors.Join(prepare(), dropAmbient()) }, handlers...); err != nil || c.network == nil {
		return err
	}
	n := c.network
	n.socket = func(family, style int) (fd int, err error) {
		c.thread.Do(func() { fd, err = newSocket(family, style) })
		return fd, err
	}
	resolver, err := (&net.ListenConfig{Control: n.adopt}).ListenPacket(context.Background(), "udp4", "127.0.0.1:53")
	if err != nil {
		c.thread.Close()
		return fmt.Errorf("starting a worker's name server: %w", err)
	}
	n.helper = resolver
	n.serving.Go(func() { guard.names.serve(resolver) })
	return nil
}

// StartApart starts a process that belongs to no trial, in a namespace that leads nowhere. Unlike a cell's programs,
// it keeps the right to enter another. The Kind must be Namespaces.
func (g *Guard) StartApart(ctx context.Context, runtime process.Runtime, spec process.Spec) (running process.Process, err error) {
	trap.Isolated(func() {
		if err = new(network).make(g.mounts); err == nil {
			running, err = runtime.Start(ctx, spec)
		}
	})
	return running, err
}

func newSocket(family, style int) (int, error) {
	return unix.Socket(family, style|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
}

// dropAmbient keeps the rights that Enter gave from passing on to the programs of the calling thread.
func dropAmbient() error {
	return unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)
}

// make moves the calling thread into a new namespace.
func (n *network) make(m *mounts) error {
	if err := errors.Join(m.enter(), unix.Unshare(unix.CLONE_NEWNET)); err != nil {
		return fmt.Errorf("making a network namespace: %w", err)
	}
	n.view = fmt.Sprint("/proc/self/task/", unix.Gettid())
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	up, _ := unix.NewIfreq("lo") // only a long name fails
	up.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	// With only 127.0.0.1, the C library takes the machine to have no IPv4, and looks up no such address.
	second, _ := unix.NewIfreq("lo:1")
	if err := errors.Join(second.SetInet4Addr([]byte{127, 0, 0, 2}), unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, up), unix.IoctlIfreq(fd, unix.SIOCSIFADDR, second)); err != nil {
		return fmt.Errorf("setting up a namespace's loopback: %w", err)
	}
	return nil
}

// adopt puts a socket of the namespace in the place of one that package net has just made.
func (n *network) adopt(kind, _ string, raw syscall.RawConn) (err error) {
	family, style := unix.AF_INET, unix.SOCK_STREAM
	switch kind {
	case "udp4":
		style = unix.SOCK_DGRAM
	case "tcp6":
		family = unix.AF_INET6
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return net.ErrClosed
	}
	own, err := n.socket(family, style)
	if err != nil {
		return err
	}
	defer unix.Close(own)
	controlErr := raw.Control(func(fd uintptr) {
		err = errors.Join(unix.SetsockoptInt(own, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1), unix.Dup3(own, int(fd), unix.O_CLOEXEC))
	})
	return errors.Join(controlErr, err)
}

func (n *network) Listen(address string) (net.Listener, error) {
	n.mu.Lock()
	n.taken = append(n.taken, PortOf(address))
	n.mu.Unlock()
	return (&net.ListenConfig{Control: n.adopt}).Listen(context.Background(), "tcp4", address)
}

func (n *network) Dial(ctx context.Context, address string) (net.Conn, error) {
	return (&net.Dialer{Control: n.adopt}).DialContext(ctx, "tcp", address)
}

func (n *network) listening() []int {
	ports := listeningIn(n.view)
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(ports, func(port int) bool { return slices.Contains(n.taken, port) })
}

// listeningIn returns the TCP ports that take connections in a folder of /proc, in order.
func listeningIn(view string) (ports []int) {
	const listen = 10
	system, err := procfs.NewFS(view)
	if err != nil {
		return nil
	}
	for _, table := range []func() (procfs.NetTCP, error){system.NetTCP, system.NetTCP6} { //nolint:staticcheck // netlink needs a module that not every kernel has
		sockets, _ := table() // none without IPv6
		for _, s := range sockets {
			if s.St == listen {
				ports = append(ports, int(s.LocalPort))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

func (n *network) close() {
	n.mu.Lock()
	n.closed = true
	n.mu.Unlock()
	n.helper.Close()
	n.serving.Wait()
}
