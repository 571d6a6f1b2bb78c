package wire

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"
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
		requestsIn, requestsOut := net.Pipe()
		repliesIn, repliesOut := net.Pipe()
		client := watch(socket)
		defer client.stop()
		stream := &Stream{duplex: duplex{repliesIn, requestsOut}, cutter: cutter{socket: socket}, client: client}
		s.next <- stream
		// The end of the requests leaves the replies open, for a client that has shut only its sending side.
		_ = link(client, duplex{requestsIn, repliesOut}, &stream.cutter) // the client sees the failure as a closed connection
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

// duplex writes to one pipe and reads from another. Close ends only the writing.
type duplex struct {
	net.Conn
	reading net.Conn
}

func (d duplex) Read(p []byte) (int, error)        { return d.reading.Read(p) }
func (d duplex) SetReadDeadline(t time.Time) error { return d.reading.SetReadDeadline(t) }
func (d duplex) SetDeadline(t time.Time) error {
	return errors.Join(d.SetReadDeadline(t), d.SetWriteDeadline(t))
}

// Stream is the server's end of a connection. Its faults act on the next Write, whether or not TLS lies on top.
type Stream struct {
	duplex
	cutter
	client   *watched
	diverted atomic.Pointer[func([]byte)]
}

// Left ends once the client's connection is gone.
func (s *Stream) Left() context.Context { return s.client.left }

// HasLeft is Left without its delay in telling a closed connection from a half-closed one.
func (s *Stream) HasLeft() bool { return s.client.hasLeft() }

// Socket is the connection as it was accepted. It is for finding out who the client is.
func (s *Stream) Socket() *net.TCPConn { return s.socket }

// Close ends both directions.
func (s *Stream) Close() error { return errors.Join(s.duplex.Close(), s.reading.Close()) }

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
