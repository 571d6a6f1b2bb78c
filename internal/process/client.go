package process

import (
	"fmt"
	"iter"
	"net"
	"slices"

	"github.com/prometheus/procfs"
)

// ClientEnvironments yields the environment of the process at the other end of a connection on loopback, and then those
// of its ancestors: a program may have written its title over its own. It yields none without /proc, or for another user's process.
func ClientEnvironments(conn *net.TCPConn) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for proc, found := holderOf(clientSocket(conn)); found; proc, found = parentOf(proc) {
			if environment, _ := proc.Environ(); !yield(environment) {
				return
			}
		}
	}
}

// ClientIsOpen reports whether some process still holds the other end of a connection on loopback. Without /proc it reports false.
func ClientIsOpen(conn *net.TCPConn) bool { return clientSocket(conn) != "" }

// clientSocket returns the name that /proc has for the other end, or "".
func clientSocket(conn *net.TCPConn) string {
	system, err := procfs.NewFS(viewOf(conn))
	if err != nil {
		return ""
	}
	client, server := conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr)
	// Java reaches an IPv4 address from an IPv6 socket. A table that changes while it is read may skip a row.
	const tries = 3
	tables := []func() (procfs.NetTCP, error){system.NetTCP, system.NetTCP6} //nolint:staticcheck // netlink needs a module that not every kernel has
	for _, table := range slices.Repeat(tables, tries) {
		sockets, _ := table()
		for _, s := range sockets {
			if int(s.LocalPort) != client.Port || int(s.RemPort) != server.Port || !s.RemAddr.Equal(server.IP) {
				continue
			}
			if s.Inode == 0 { // its process has closed it
				return ""
			}
			return fmt.Sprintf("socket:[%d]", s.Inode)
		}
	}
	return ""
}

func holderOf(socket string) (procfs.Proc, bool) {
	if socket == "" {
		return procfs.Proc{}, false
	}
	procs, _ := procfs.AllProcs()
	for _, proc := range slices.Backward(procs) { // workers are among the newest
		if open, _ := proc.FileDescriptorTargets(); slices.Contains(open, socket) {
			return proc, true
		}
	}
	return procfs.Proc{}, false
}

func parentOf(proc procfs.Proc) (procfs.Proc, bool) {
	stat, err := proc.Stat()
	if err != nil || stat.PPID <= 1 {
		return procfs.Proc{}, false
	}
	parent, err := procfs.NewProc(stat.PPID)
	return parent, err == nil
}
