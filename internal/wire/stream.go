package wire

import (
	"context"
	"net"
	"sync/atomic"
)

// Streams is where one worker reaches a server that is not HTTP's. It is that server's net.Listener.
type Streams struct {
	pipes
	listener *listener
}

// NewStreams starts listening on loopback. Someone must call Accept until Shut has returned.
func NewStreams() (s *Streams, err error) {
	s = &Streams{pipes: pipes{next: make(chan net.Conn), closed: make(chan struct{})}}
	s.listener, err = listen(func(socket *net.TCPConn) {
		near, far := net.Pipe()
		left, leave := context.WithCancel(context.Background())
		defer leave()
		stream := &Stream{Conn: far, cutter: cutter{socket: socket}, left: left}
		s.next <- stream
		_ = link(watched{socket, leave}, near, &stream.cutter) // the client sees the failure as a closed connection
	})
	return s, err
}

// Address is where the worker connects.
func (s *Streams) Address() *net.TCPAddr { return s.listener.address }

// Refuse resets the open connections, and has the kernel refuse new ones until Reopen.
func (s *Streams) Refuse() { s.listener.Refuse() }

// Stall resets the open connections, and leaves attempts at new ones unanswered until Reopen.
func (s *Streams) Stall() error { return s.listener.Stall() }

// Reopen ends Refuse or Stall.
func (s *Streams) Reopen() error { return s.listener.Reopen() }

// Shut ends every connection, and then makes Accept fail.
func (s *Streams) Shut() {
	s.listener.Close()
	s.Close()
}

// watched tells when the client's end is gone, which a server that is busy with a request would not notice.
type watched struct {
	net.Conn
	gone func()
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	if err != nil {
		w.gone()
	}
	return n, err
}

// Stream is the server's end of a connection. Its faults act on the next Write, whether or not TLS lies on top.
type Stream struct {
	net.Conn
	cutter
	left     context.Context
	diverted atomic.Pointer[func([]byte)]
}

// Left ends once the client's connection is gone.
func (s *Stream) Left() context.Context { return s.left }

// Lose makes the connection lose the next Write.
func (s *Stream) Lose(loss Loss) { s.next.Store(&loss) }

// CloseAfterNext lets the next Write through, and then closes the connection.
func (s *Stream) CloseAfterNext() {
	s.diverted.Store(new(func(p []byte) {
		_, _ = s.Conn.Write(p) // the client may have gone
		s.Close()
	}))
}

// Send calls write, and passes the Write which that sets off through a toxic. The connection lives on if all of it came through.
// It calls decided once, before the client can know whether it did.
func (s *Stream) Send(ctx context.Context, t Toxic, write func(), decided func(whole bool)) {
	written, sent := make(chan []byte), make(chan struct{})
	defer close(sent)
	s.diverted.Store(new(func(p []byte) {
		select {
		case written <- p:
			<-sent
		case <-sent:
		}
	}))
	write()
	select {
	case p := <-written:
		if !t.pass(ctx, p, s.Conn, decided) {
			t.resetIfItDoes(&s.cutter)
			s.Close()
		}
	case <-ctx.Done():
		decided(false)
		s.Close()
	}
}

func (s *Stream) Write(p []byte) (int, error) {
	if divert := s.diverted.Swap(nil); divert != nil {
		(*divert)(p)
		return len(p), nil
	}
	return s.Conn.Write(p)
}
