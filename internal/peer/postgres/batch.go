package postgres

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"
)

// batch is the frames that a client sends before it may wait for the server.
type batch struct {
	frames []byte
	// queries are those that it executes.
	queries []query
	// answered is set if it ends in a frame that a ReadyForQuery answers, and extended if that is no simple query.
	answered, extended bool
	// continues is set if it goes on with a portal or a COPY from before, which another query would destroy.
	continues bool
	// unfollowed names what it has that the relay only passes on.
	unfollowed []string
}

// longestBatch bounds what is read before it is passed on, unless one frame is longer.
const longestBatch = 1 << 20

// batchReader splits what a client sends into batches. It remembers statements and portals, whose text is sent only once.
type batchReader struct {
	from              *bufio.Reader
	prepared, portals map[string]query
}

func newBatchReader(from *bufio.Reader) *batchReader {
	return &batchReader{from: from, prepared: map[string]query{}, portals: map[string]query{}}
}

func (r *batchReader) next() (*batch, error) {
	b := &batch{}
	var frames bytes.Buffer
	for begun, ended := false, false; !ended && frames.Len() < longestBatch; {
		kind, body, err := readFrame(r.from, &frames)
		if err != nil {
			return nil, err
		}
		if !begun && kind != 'C' { // drivers put the Close of an old statement in front of their next query
			begun, b.continues = true, kind != 'Q' && kind != 'P' && kind != 'B'
		}
		ended = r.read(b, kind, body)
	}
	b.frames = frames.Bytes()
	if len(b.queries) > 0 && !b.answered {
		b.unfollowed = append(b.unfollowed, "what a pipeline sends in one go")
	}
	return b, nil
}

// read adds what a frame says to its batch, and reports whether it ends that. A frame that cannot be decoded is for the server to refuse.
func (r *batchReader) read(b *batch, kind byte, body []byte) (ends bool) {
	var (
		simple  pgproto3.Query
		parse   pgproto3.Parse
		bind    pgproto3.Bind
		execute pgproto3.Execute
		closing pgproto3.Close
	)
	switch {
	case kind == 'Q':
		if simple.Decode(body) == nil {
			b.queries = append(b.queries, readSQL(simple.String)...)
		}
		b.answered = true
	case kind == 'S':
		b.answered, b.extended = true, true
	case kind == 'F':
		b.answered, b.unfollowed = true, append(b.unfollowed, "a fast-path function call")
	case kind == 'P' && parse.Decode(body) == nil:
		r.prepared[parse.Name] = append(readSQL(parse.Query), query{})[0]
	case kind == 'B' && bind.Decode(body) == nil:
		q := r.prepared[bind.PreparedStatement]
		q.values = slices.Concat(boundValues(bind.Parameters), q.values)
		r.portals[bind.DestinationPortal] = q
	case kind == 'E' && execute.Decode(body) == nil:
		b.queries = append(b.queries, r.portals[execute.Portal])
		delete(r.portals, execute.Portal) // a further Execute only fetches more rows
	case kind == 'C' && closing.Decode(body) == nil && closing.ObjectType == 'S':
		delete(r.prepared, closing.Name)
	}
	return !bytes.ContainsRune([]byte("PBDEC"), rune(kind))
}

// boundValues shows text as it is, and a short binary value, which is likely a number or an id, in hex.
func boundValues(parameters [][]byte) []string {
	const longestInHex = 16
	var values []string
	for _, value := range parameters {
		isText := utf8.Valid(value) && !bytes.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
		switch {
		case value == nil:
			values = append(values, "NULL")
		case !isText && len(value) <= longestInHex:
			values = append(values, fmt.Sprintf(`\x%x`, value))
		default:
			values = append(values, string(value))
		}
	}
	return values
}

// readFrame appends one frame to a buffer. The body is valid until the buffer changes.
func readFrame(from *bufio.Reader, to *bytes.Buffer) (kind byte, body []byte, err error) {
	head, err := from.Peek(5)
	if err != nil {
		return 0, nil, err
	}
	kind, length, start := head[0], int64(binary.BigEndian.Uint32(head[1:])), to.Len()
	if length < 4 {
		return 0, nil, errors.New("a frame is shorter than its length field")
	}
	// The buffer grows with what arrives, not with what the length promises.
	for left := 1 + length; left > 0; {
		part, err := from.Peek(int(min(left, int64(from.Size()))))
		if err != nil {
			to.Truncate(start)
			return 0, nil, io.ErrUnexpectedEOF
		}
		to.Write(part)
		_, _ = from.Discard(len(part))
		left -= int64(len(part))
	}
	return kind, to.Bytes()[start+5:], nil
}
