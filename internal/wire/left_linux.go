package wire

import "golang.org/x/sys/unix"

// hangUp is the event of a peer that has closed, even if its last bytes are still unread.
const hangUp = unix.POLLRDHUP
