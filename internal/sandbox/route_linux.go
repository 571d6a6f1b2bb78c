//go:build amd64 || arm64

package sandbox

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
	"github.com/retrydrill/retrydrill/internal/wire"
)

var (
	loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	// A socket with a path crosses the namespace. The name cache would look up real addresses.
	nameCache      = regexp.MustCompile(`^(/var)?/run/nscd/`)
	machinesServer = regexp.MustCompile(`^(/var)?/run/`)
	systemSocket   = regexp.MustCompile(`^(/var)?/run/(systemd|dbus|user|uuidd)/`)
)

// routeHandler leads the connections of programs in a namespace. If it lets one be, that can only reach the namespace itself.
func (c *Cell) routeHandler() trap.Handler {
	return trap.Handler{Rules: []trap.Rule{trap.On(unix.SYS_CONNECT)}, Handle: c.route}
}

func (c *Cell) route(call trap.Call) (answer trap.Answer) {
	to, err := readAddress(call.Thread, call.Args[1], call.Args[2])
	switch {
	case err != nil:
		return answer
	case !to.IsValid():
		return c.routePath(to.path)
	}
	_ = trap.WithFile(call.Thread, int(int32(call.Args[0])), func(socket int) error { // the kernel tells the program of a bad file
		if style, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_TYPE); err != nil || style != unix.SOCK_STREAM {
			return err
		}
		port, refusal := c.portFor(to, c.routesOf(call.Thread))
		if answer = refusal; port == 0 {
			return nil
		}
		if found, err := wire.Extend(port, c.network, port); found && err == nil && to.AddrPort != netip.AddrPortFrom(loopback, uint16(port)) {
			answer = connect(socket, port)
		}
		return nil
	})
	return answer
}

func (c *Cell) routePath(path string) trap.Answer {
	switch {
	case nameCache.MatchString(path):
		return trap.Refuse(unix.ENOENT)
	case !machinesServer.MatchString(path) || systemSocket.MatchString(path):
	case c.site.guard.options.Sealed:
		return c.refuse(path)
	default:
		c.site.trial.Reached(c.worker, path)
	}
	return trap.Answer{}
}

// portFor returns the port of the harness's listener for an address. Without one, it returns what to do instead.
func (c *Cell) portFor(to address, routes Routes) (int, trap.Answer) {
	site, port := c.site, int(to.Port())
	name := site.guard.names.nameOf(to.Addr())
	host := cmp.Or(name, to.Addr().String())
	written := net.JoinHostPort(host, strconv.Itoa(port))
	switch {
	case name != "" && site.guard.reaches(host), !to.local() && site.guard.reaches(host):
		site.trial.Reached(c.worker, written)
		return c.relayed(exit{nil, written})
	case routes.Ports[port] != 0:
		return routes.Ports[port], trap.Answer{}
	case name == "" && to.local():
		return c.portOnLoopback(to)
	case site.trial.Fakes(host):
		return routes.Web, trap.Answer{}
	}
	return 0, c.refuse(written)
}

// portOnLoopback looks for a server among the harness's, the cell's own, the trial's other cells', and the machine's.
func (c *Cell) portOnLoopback(to address) (int, trap.Answer) {
	site, port := c.site, int(to.Port())
	if found, err := wire.Extend(port, c.network, port); found && err == nil {
		return port, trap.Answer{}
	}
	if site.owns(port) {
		return c.relayed(exit{nil, to.String()})
	}
	if slices.Contains(c.Listening(), port) {
		return 0, trap.Answer{}
	}
	for _, other := range site.allCells() {
		if other != c && slices.Contains(other.Listening(), port) { // such as a daemon that setup has left
			return c.relayed(exit{other, to.String()})
		}
	}
	switch {
	case site.guard.options.Sealed:
		return 0, c.refuse(to.String())
	case !slices.Contains(listeningIn(procfs.DefaultMountPoint), port):
		return 0, trap.Answer{}
	}
	site.trial.Reached(c.worker, to.String())
	return c.relayed(exit{nil, to.String()})
}

func (c *Cell) relayed(to exit) (int, trap.Answer) {
	port, err := c.site.relayTo(to)
	if err != nil {
		return 0, trap.Refuse(unix.EADDRNOTAVAIL)
	}
	return port, trap.Answer{}
}

// connect begins to connect a program's own socket to a port of 127.0.0.1, so that its options and its place in an epoll stay.
// A call that blocks is then left to the kernel, which waits for that connection and ignores the address.
func connect(socket, port int) trap.Answer {
	var to unix.Sockaddr = &unix.SockaddrInet4{Addr: loopback.As4(), Port: port}
	if family, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_DOMAIN); family == unix.AF_INET6 {
		_ = unix.SetsockoptInt(socket, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0) // if it is too late for that, connecting fails
		to = &unix.SockaddrInet6{Addr: loopback.As16(), Port: port}
	}
	flags, _ := unix.FcntlInt(uintptr(socket), unix.F_GETFL, 0)
	blocks := flags&unix.O_NONBLOCK == 0
	if blocks {
		_ = unix.SetNonblock(socket, true)
		defer func() { _ = unix.SetNonblock(socket, false) }()
	}
	errno, _ := errors.AsType[unix.Errno](unix.Connect(socket, to))
	if blocks && (errno == unix.EINPROGRESS || errno == unix.EALREADY) {
		return trap.Answer{}
	}
	return trap.Answer{Made: true, Errno: errno}
}
