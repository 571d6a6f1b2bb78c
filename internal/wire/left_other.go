//go:build !linux

package wire

import "golang.org/x/sys/unix"

// hangUp is the event of a peer that has closed.
const hangUp = unix.POLLHUP
