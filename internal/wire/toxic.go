package wire

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// The bandwidth toxic writes to zerolog's global logger.
func init() { zerolog.SetGlobalLevel(zerolog.Disabled) }

// Toxic is one of Toxiproxy's stock toxics, for one response.
type Toxic struct{ toxic toxics.Toxic }

// NewToxic takes a toxic's type and attributes as Toxiproxy names them.
func NewToxic(kind string, attributes map[string]int) (Toxic, error) {
	toxic := toxics.New(&toxics.ToxicWrapper{Type: kind})
	if toxic == nil {
		return Toxic{}, fmt.Errorf("there is no toxic %q", kind)
	}
	text, _ := json.Marshal(attributes) // numbers always encode
	if err := json.Unmarshal(text, toxic); err != nil {
		return Toxic{}, fmt.Errorf("the attributes of the toxic %s: %w", kind, err)
	}
	return Toxic{toxic}, nil
}

// Silences reports whether the toxic lets nothing through and never ends the connection.
func (t Toxic) Silences() bool {
	timeout, ok := t.toxic.(*toxics.TimeoutToxic)
	return ok && timeout.Timeout == 0
}

// Send writes the connection's last response through a toxic, and then closes the connection.
// It calls decided once, before the client can know whether it got the whole response.
func (c *Conn) Send(ctx context.Context, t Toxic, response []byte, decided func(whole bool)) {
	output, stop := t.start(response)
	defer stop()
	left := len(response)
	for {
		var chunk *stream.StreamChunk
		select {
		case chunk = <-output:
		case <-ctx.Done():
		}
		if chunk == nil {
			break
		}
		if left > 0 && left == len(chunk.Data) {
			decided(true)
		}
		left -= len(chunk.Data)
		_, _ = c.client.Write(chunk.Data) // a client that has gone ends the context
	}
	if left > 0 {
		decided(false)
	}
	// Toxiproxy leaves the reset itself to the owner of the socket.
	if _, resets := t.toxic.(*toxics.ResetToxic); resets {
		c.reset()
	}
	c.client.Close()
}

// start feeds a response to the toxic. After stop, the toxic ends once its current delay has.
func (t Toxic) start(response []byte) (_ <-chan *stream.StreamChunk, stop func()) {
	input, output := make(chan *stream.StreamChunk, 1), make(chan *stream.StreamChunk)
	stub := toxics.NewToxicStub(input, output)
	if stateful, ok := t.toxic.(toxics.StatefulToxic); ok {
		stub.State = stateful.NewState()
	}
	input <- &stream.StreamChunk{Data: response, Timestamp: time.Now()}
	// The end of its input would make the timeout toxic close at once.
	if _, waits := t.toxic.(*toxics.TimeoutToxic); !waits {
		close(input)
	}
	go func() {
		t.toxic.Pipe(stub)
		stub.Close()
	}()
	return output, func() {
		close(stub.Interrupt)
		go func() {
			for range output { // an interrupted toxic hands over what it still has
			}
		}()
	}
}
