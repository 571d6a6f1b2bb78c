package wire

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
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

// Longest is how long a response may take through the toxic. Hang is the limit for one that lets nothing through,
// and never ends the connection.
func (t Toxic) Longest(hang time.Duration) time.Duration {
	if timeout, ok := t.toxic.(*toxics.TimeoutToxic); ok && timeout.Timeout == 0 {
		return hang
	}
	return 3 * time.Minute
}

// Send writes the connection's last response through a toxic, and then closes the connection.
// It calls decided once, before the client can know whether it got the whole response.
func (c *Conn) Send(ctx context.Context, t Toxic, response []byte, decided func(whole bool)) {
	t.pass(ctx, response, c.client, decided)
	t.resetIfItDoes(&c.cutter)
	c.client.Close()
}

// pass writes what the toxic lets through of a response, and reports whether that was all of it.
func (t Toxic) pass(ctx context.Context, response []byte, client io.Writer, decided func(whole bool)) bool {
	output, stop := t.start(slices.Clone(response))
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
		_, _ = client.Write(chunk.Data) // a client that has gone ends the context
	}
	if left > 0 {
		decided(false)
	}
	return left == 0
}

// resetIfItDoes makes the reset that Toxiproxy leaves to the owner of the socket.
func (t Toxic) resetIfItDoes(c *cutter) {
	if _, resets := t.toxic.(*toxics.ResetToxic); resets {
		c.reset()
	}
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
