package process

import (
	"fmt"
	"net"
	"os"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// viewOf returns a folder of /proc whose tables are those of a connection's network namespace.
func viewOf(conn *net.TCPConn) string {
	namespace := -1
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { namespace, _ = unix.IoctlRetInt(int(fd), unix.SIOCGSKNS) })
	}
	if namespace < 0 { // it takes rights that a harness with namespaces has
		return procfs.DefaultMountPoint
	}
	defer unix.Close(namespace)
	wanted, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", namespace))
	threads, _ := procfs.AllThreads(os.Getpid()) // each namespace has one of the harness's
	for _, thread := range threads {
		view := fmt.Sprint("/proc/self/task/", thread.PID)
		if name, _ := os.Readlink(view + "/ns/net"); name == wanted && name != ownNetwork() {
			return view
		}
	}
	return procfs.DefaultMountPoint
}

func ownNetwork() string {
	name, _ := os.Readlink("/proc/self/ns/net")
	return name
}
