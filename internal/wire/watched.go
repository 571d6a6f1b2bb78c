package wire

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retrydrill/retrydrill/internal/process"
)

// watched tells when the client's end is gone, which a server that is busy with a request would not notice.
// A client that half-closes sends the same FIN as one that dies, so after a FIN it asks the system whether the socket is still open.
type watched struct {
	net.Conn
	socket *net.TCPConn
	left   context.Context
	leave  context.CancelFunc
	// finished is set once the client has sent its FIN.
	finished atomic.Bool
	asking   sync.WaitGroup
}

func watch(socket *net.TCPConn) *watched {
	w := &watched{Conn: socket, socket: socket}
	w.left, w.leave = context.WithCancel(context.Background())
	return w
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	switch {
	case errors.Is(err, io.EOF):
		w.finished.Store(true)
		w.asking.Go(w.awaitLeaving)
	case err != nil:
		w.leave()
	}
	return n, err
}

// awaitLeaving pauses before it first asks, since an idle server ends the connection sooner than the system would answer.
func (w *watched) awaitLeaving() {
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		select {
		case <-w.left.Done():
			return
		case <-time.After(pause):
			if w.hasLeft() {
				w.leave()
			}
		}
	}
}

func (w *watched) hasLeft() bool {
	return w.left.Err() != nil || (w.finished.Load() && !process.ClientIsOpen(w.socket))
}

// stop must be called after the last Read.
func (w *watched) stop() {
	w.leave()
	w.asking.Wait()
}
