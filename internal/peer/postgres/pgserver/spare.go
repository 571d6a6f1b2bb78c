package pgserver

import (
	"net"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
)

// A new connection costs the server more than most requests' statements do, and Django, PHP and commands open one for each
// request. So the process of a session that ended well is reset, and serves the trial's next one, as behind PgBouncer.

// backend is one of the server's processes.
type backend struct {
	conn net.Conn
	// greeting is what a client gets for its startup message, and settings what that message said.
	greeting []byte
	settings string
}

// lasting matches what a reset does not undo: a setting with a dot in its name then reads as empty instead of missing,
// and the defaults of a role or a database hold only for new processes. A listener may have half a notification under way.
var lasting = regexp.MustCompile(`(?i)set_config|set\s+(local\s+|session\s+)?"?\w+"?\.|listen\s|load\s+'|(alter|create|drop)\s+(database|role|user|system)\s`)

// leavesMark takes a long message for one that does, since reading it would cost more than a new process.
func leavesMark(frames []byte) bool { return len(frames) > 16<<10 || lasting.Match(frames) }

// spares are the backends of one database that no client has. The zero value is ready for use.
type spares struct {
	mu     sync.Mutex
	idle   []*backend
	closed bool
}

func (s *spares) take(settings string) *backend {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.idle, func(b *backend) bool { return b.settings == settings })
	if i < 0 {
		return nil
	}
	b := s.idle[i]
	s.idle = slices.Delete(s.idle, i, i+1)
	return b
}

// keep resets a backend, and reports whether it has taken it.
func (s *spares) keep(b *backend) bool {
	const most = 2
	if !b.reset() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || len(s.idle) == most {
		return false
	}
	s.idle = append(s.idle, b)
	return true
}

func (b *backend) reset() bool {
	_ = b.conn.SetDeadline(time.Now().Add(timeout)) // if the connection is closed, so the query fails
	client := pgproto3.NewFrontend(b.conn, b.conn)
	client.Send(&pgproto3.Query{String: "DISCARD ALL"})
	for err := client.Flush(); err == nil; {
		var message pgproto3.BackendMessage
		message, err = client.Receive()
		switch message.(type) {
		case *pgproto3.ReadyForQuery:
			return b.conn.SetDeadline(time.Time{}) == nil
		case *pgproto3.ErrorResponse:
			return false
		}
	}
	return false
}

// close ends the spares, and keeps no more.
func (s *spares) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.idle {
		b.conn.Close()
	}
	s.idle, s.closed = nil, true
}
