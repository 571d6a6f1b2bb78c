package mysql

import (
	"bufio"
	"net"

	"github.com/go-mysql-org/go-mysql/packet"
)

// message is a payload, with the sequence number of its first packet.
type message struct {
	sequence uint8
	payload  []byte
}

// is reports whether it begins with a byte, which tells a command's or a reply's kind.
func (m message) is(kind byte) bool { return len(m.payload) > 0 && m.payload[0] == kind }

// link is one side of a relayed connection. Messages keep their sequence numbers. One goroutine may read while another writes.
type link struct {
	buffer  *bufio.Reader
	in, out *packet.Conn
}

type bufferedConn struct {
	net.Conn
	buffer *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.buffer.Read(p) }

func newLink(conn net.Conn) *link {
	const longestPayload = 1 << 30 // the most that a server allows
	l := &link{buffer: bufio.NewReader(conn), out: packet.NewTLSConn(conn)}
	l.in = packet.NewTLSConn(bufferedConn{conn, l.buffer}) // the constructor that adds no buffer of its own
	l.in.MaxAllowedPacket = longestPayload
	l.out.EnableWriteBuffering(packet.DefaultBufferSize)
	return l
}

func (l *link) read() (message, error) {
	header, err := l.buffer.Peek(4)
	if err != nil {
		return message{}, err
	}
	m := message{sequence: header[3]}
	l.in.Sequence = m.sequence
	m.payload, err = l.in.ReadPacket()
	return m, err
}

func (l *link) write(messages ...message) error {
	for _, m := range messages {
		l.out.Sequence = m.sequence
		if err := l.out.WritePacket(append(make([]byte, 4, 4+len(m.payload)), m.payload...)); err != nil {
			return err
		}
	}
	return l.out.Flush()
}
