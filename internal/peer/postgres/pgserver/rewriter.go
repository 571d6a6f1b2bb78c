package pgserver

import (
	"encoding/binary"
	"net"

	"github.com/jackc/pgx/v5/pgproto3"
)

// rewriter is a connection to the server that passes each statement's text through the Clock.
type rewriter struct {
	net.Conn
	clock *Clock
	// pending is the start of a frame.
	pending []byte
	// started is set after the startup message. If blind is set, all further bytes go on as they are.
	started, blind bool
}

func (r *rewriter) Write(p []byte) (int, error) {
	r.pending = append(r.pending, p...)
	var out []byte
	for !r.blind {
		length := r.nextLength()
		if length == 0 || length > len(r.pending) {
			break
		}
		out, r.pending = append(out, r.rewrite(r.pending[:length])...), r.pending[length:]
	}
	if r.blind {
		out, r.pending = append(out, r.pending...), nil
	}
	if _, err := r.Conn.Write(out); err != nil {
		return 0, err
	}
	return len(p), nil
}

// nextLength returns the length of the next frame, or 0 if that is not known.
func (r *rewriter) nextLength() int {
	const longestFirstPacket = 10_000
	if len(r.pending) < 5 {
		return 0
	}
	if r.started {
		return 1 + max(4, int(binary.BigEndian.Uint32(r.pending[1:])))
	}
	length := binary.BigEndian.Uint32(r.pending)
	if length < 8 || length > longestFirstPacket {
		r.blind = true
		r.clock.note(true, "a connection is encrypted, so CURRENT_TIMESTAMP cannot be rewritten in it")
		return 0
	}
	return int(length)
}

// rewrite returns a frame as the server is to get it. One that cannot be decoded is for the server to refuse.
func (r *rewriter) rewrite(frame []byte) []byte {
	var (
		startup pgproto3.StartupMessage
		query   pgproto3.Query
		parse   pgproto3.Parse
		message pgproto3.FrontendMessage
	)
	switch {
	case !r.started:
		if r.started = startup.Decode(frame[4:]) == nil; r.started { // a request for TLS may come first
			r.blind = startup.Parameters["database"] != r.clock.database.name
		}
		return frame
	case frame[0] == 'Q' && query.Decode(frame[5:]) == nil:
		query.String, message = r.clock.rewrite(query.String), &query
	case frame[0] == 'P' && parse.Decode(frame[5:]) == nil:
		parse.Query, message = r.clock.rewrite(parse.Query), &parse
	default:
		return frame
	}
	if rewritten, err := message.Encode(nil); err == nil {
		return rewritten
	}
	return frame
}

// CloseWrite tells the server that nothing more will come.
func (r *rewriter) CloseWrite() error {
	if conn, ok := r.Conn.(interface{ CloseWrite() error }); ok {
		return conn.CloseWrite()
	}
	return nil
}
