package postgres

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
)

// reply is what the server sends up to one ReadyForQuery. Once it is due, it needs the session's lock.
type reply struct {
	// admission is nil unless it answers a statement.
	admission *peer.Admission
	// own is set if it answers the relay's own query, and so is not for the client.
	own                bool
	extended, withheld bool
	// writes and hidesWrites are set if they are on one of its queries.
	writes, hidesWrites bool
	// unsynced is set until the client has sent the Sync that ends it.
	unsynced bool

	result                         history.Result
	failed, commitTag, rollbackTag bool
	// untagged counts the rows since the last tag.
	untagged int
}

// longestWithheld bounds what is kept of a long result. Its end is withheld in any case.
const longestWithheld = 4 << 20

// relayReplies copies the server's frames to the client until the server hangs up or a reply is to be lost.
// It goes on when the client has gone, since the history needs to know what became of its statement.
func (c *connection) relayReplies() {
	fromServer := bufio.NewReaderSize(c.server, 16<<10)
	var out bytes.Buffer
	// withheld is how much of out's end belongs to a reply that has yet to pass the gates.
	withheld := 0
	flush := func() {
		if n := out.Len() - withheld; n > 0 {
			_, _ = c.client.Write(out.Next(n))
		}
	}
	defer flush()
	for {
		before := out.Len()
		kind, body, err := readFrame(fromServer, &out)
		if err != nil {
			return
		}
		r, withholds := c.session.read(kind, body)
		if kind == 'G' {
			c.gates.Unfollowed(c.worker, "the rows of a COPY")
		}
		switch {
		case r != nil && r.own && kind != 'A': // a notification is the client's, whenever it comes
			out.Truncate(before)
		case withholds && kind != 'G' && withheld < longestWithheld:
			withheld += out.Len() - before
		default:
			withheld = 0
		}
		if r != nil && kind == 'Z' && len(body) == 1 {
			if !c.end(r, body[0], flush) {
				return
			}
			withheld = 0
		}
		if fromServer.Buffered() == 0 || out.Len()-withheld > longestBatch {
			flush()
		}
	}
}

// end takes a whole reply through the gates, and reports whether the client is to get it.
func (c *connection) end(r *reply, status byte, flushEarlier func()) bool {
	admission, result := c.session.ready(r, status)
	if admission == nil {
		return true
	}
	if admission.Withholds() {
		flushEarlier()
	}
	if !admission.End(result) {
		c.cut(admission.Fault())
		return false
	}
	return true
}

// read notes what a frame says, and returns the reply that it is part of, or nil. Before its Sync, no part of
// a reply is withheld: the client may be waiting for it.
func (s *session) read(kind byte, body []byte) (r *reply, withholds bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.due) == 0 {
		return nil, false
	}
	var (
		failure pgproto3.ErrorResponse
		key     pgproto3.BackendKeyData
	)
	switch r = s.due[0]; {
	case kind == 'D':
		r.untagged++
	case kind == 's':
		r.readSuspension()
	case kind == 'C':
		r.readTag(pgconn.NewCommandTag(string(bytes.TrimSuffix(body, []byte{0}))))
	case kind == 'E' && failure.Decode(body) == nil:
		r.failed, r.result = true, history.Result{Text: failure.Message, Code: failure.Code, Changed: r.commitTag && r.result.Changed}
	case kind == 'K' && key.Decode(body) == nil:
		s.pid = int64(key.ProcessID)
	case kind == 'G': // the server ignores a Sync that came before a COPY's rows, so the client will send another
		r.unsynced = r.extended
	}
	return r, r.admission != nil && r.withheld && !r.unsynced
}

// readSuspension ends a command that filled the client's limit on rows, and so gets no tag. A write has run to its end all the same.
func (r *reply) readSuspension() {
	r.result.Text = fmt.Sprintf("%d row(s), which is the client's limit", r.untagged)
	r.result.Rows, r.untagged = r.result.Rows+r.untagged, 0
	r.result.Changed = r.result.Changed || r.writes || r.hidesWrites
}

func (r *reply) readTag(tag pgconn.CommandTag) {
	r.untagged = 0
	verb, _, counts := strings.Cut(tag.String(), " ")
	rows := int(tag.RowsAffected())
	r.result.Text, r.result.Rows = tag.String(), r.result.Rows+rows
	switch verb {
	case "COMMIT":
		r.commitTag = true
	case "ROLLBACK":
		r.rollbackTag = true
	case "INSERT", "UPDATE", "DELETE", "MERGE", "COPY":
		r.result.Changed = r.result.Changed || rows > 0 || r.hidesWrites
	default:
		r.result.Changed = r.result.Changed || (r.hidesWrites && (rows > 0 || !counts))
	}
}
