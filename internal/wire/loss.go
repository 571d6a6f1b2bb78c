package wire

import (
	"bytes"
	"net"
	"sync/atomic"

	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
)

// Loss is a way to lose the next response on a connection.
type Loss struct {
	// Reset ends the connection with RST instead of FIN.
	Reset bool
	// Body, if positive, lets the head and that many bytes of the body through first.
	Body int
}

// cutter is one connection's state, shared by its toxic and by whoever answers its requests.
type cutter struct {
	socket *net.TCPConn
	next   atomic.Pointer[Loss]
}

// reset closes the socket itself, which keeps TLS from saying goodbye first.
func (c *cutter) reset() {
	_ = c.socket.SetLinger(0)
	c.socket.Close()
}

// lossToxic forwards responses until its connection's cutter is armed.
type lossToxic struct{ cutter *cutter }

func (t *lossToxic) Pipe(stub *toxics.ToxicStub) {
	var lost []byte
	for chunk := range stub.Input {
		loss := t.cutter.next.Load()
		if loss == nil {
			stub.Output <- chunk
			continue
		}
		if loss.Body > 0 {
			lost = append(lost, chunk.Data...)
			head, body, _ := bytes.Cut(lost, []byte("\r\n\r\n"))
			if len(body) < loss.Body {
				continue
			}
			stub.Output <- &stream.StreamChunk{Data: lost[:len(head)+4+loss.Body], Timestamp: chunk.Timestamp}
		}
		if loss.Reset {
			t.cutter.reset()
		}
		break
	}
	stub.Close()
	for range stub.Input { // whoever feeds the chain must not be left blocked
	}
}
