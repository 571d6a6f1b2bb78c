package wire

import (
	"net"

	"golang.org/x/sys/unix"
)

// clientHasLeft asks the socket itself, since a connection that the client has closed may not have been cleared away yet.
// Closing that one would count as felt, though nobody could notice it.
func clientHasLeft(client *net.TCPConn) bool {
	left := true
	if socket, err := client.SyscallConn(); err == nil {
		_ = socket.Control(func(fd uintptr) { // fails only if the socket is closed
			asked := []unix.PollFd{{Fd: int32(fd), Events: hangUp}}
			_, _ = unix.Poll(asked, 0) // an error leaves Revents empty
			left = asked[0].Revents != 0
		})
	}
	return left
}
