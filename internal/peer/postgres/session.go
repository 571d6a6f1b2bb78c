package postgres

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
)

// session is what the two directions of a connection share.
type session struct {
	mu  sync.Mutex
	pid int64
	// due holds the replies that the server owes, the oldest first. Each ends in a ReadyForQuery.
	due []*reply
	// status is that of the last ReadyForQuery.
	status byte
	// readOnly is set while the relay has made the session so. The client can undo that, as a pool does with RESET ALL,
	// so accessIsKnown is set only until its next query.
	readOnly, accessIsKnown bool
	transaction             transaction
}

type transaction struct {
	// statements holds the first of their distinct IDs.
	statements        []string
	changed, readOnly bool
}

const (
	idle          = 'I'
	inTransaction = 'T'
)

func (s *session) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *session) expect(r *reply) { s.locked(func() { s.due = append(s.due, r) }) }

// unsynced returns the reply that has been begun and has had no Sync yet, or nil.
func (s *session) unsynced() (r *reply) {
	s.locked(func() {
		if n := len(s.due); n > 0 && s.due[n-1].unsynced {
			r = s.due[n-1]
		}
	})
	return r
}

// takeStatement takes out of a reply the statement that it answers, if any, with its result so far.
func (s *session) takeStatement(r *reply) (admission *peer.Admission, result history.Result) {
	s.locked(func() {
		admission, result = r.admission, r.result
		r.admission, r.result = nil, history.Result{}
		s.transaction.changed = s.transaction.changed || result.Changed
	})
	return admission, result
}

// describe returns the statement that a batch is, unless it only sets up the session.
func (s *session) describe(b *batch) (statement history.Statement, isStatement bool) {
	const mostStatements = 100
	var texts, identity []string
	for _, q := range b.queries {
		texts, statement.Values = append(texts, q.sql), append(statement.Values, q.values...)
		if q.name == "" {
			continue // a savepoint's name may be new each time
		}
		if identity = append(identity, q.sql); statement.Name == "" {
			statement.Name, statement.Ends = q.name, q.ends
		}
	}
	if identity == nil {
		return statement, false
	}
	statement.SQL = strings.Join(texts, "; ")
	s.locked(func() {
		t := &s.transaction
		if statement.Ends { // so the commit of a poll that found work differs from that of one which found none
			identity = append(identity, fmt.Sprint(t.statements, t.changed))
		}
		statement.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(identity, ";"))))
		if len(t.statements) < mostStatements && !slices.Contains(t.statements, statement.ID) {
			t.statements = append(t.statements, statement.ID)
		}
	})
	return statement, true
}

// ready ends the oldest reply, and returns the statement that it answers, if any, with its result.
func (s *session) ready(r *reply, status byte) (*peer.Admission, history.Result) {
	admission, result := s.takeStatement(r)
	s.locked(func() {
		s.due, s.status = s.due[1:], status
		// A command's tag is no proof of its commit: a deferred constraint may fail after it.
		result.Committed = s.transaction.changed && (r.commitTag || (status == idle && !r.failed && !r.rollbackTag))
		if status == idle && !r.own {
			s.transaction = transaction{}
		}
	})
	return admission, result
}

// abandon returns the statements that will never be answered.
func (s *session) abandon() (open []*peer.Admission) {
	s.locked(func() {
		for _, r := range s.due {
			if r.admission != nil {
				open = append(open, r.admission)
			}
		}
	})
	return open
}

func (s *session) backend() (pid int64, owes bool) {
	s.locked(func() { pid, owes = s.pid, s.pid != 0 && len(s.due) > 0 })
	return pid, owes
}

const (
	sessionReadOnly     = "SET default_transaction_read_only = on"
	sessionAsItWas      = "RESET default_transaction_read_only"
	transactionReadOnly = "SET TRANSACTION READ ONLY" // for a client that begins with READ WRITE
)

// accessChange returns the SQL that brings the session nearer to being read-only, or to not being so.
func (s *session) accessChange(readOnly bool) (sql string) {
	s.locked(func() {
		switch {
		// Behind a query that is still running the status is not known, and this SQL does no harm in any.
		case readOnly && !s.accessIsKnown && (s.status == idle || (len(s.due) > 0 && s.status != 0)):
			sql = sessionReadOnly
		case len(s.due) > 0:
		case s.status == idle && !readOnly && s.readOnly:
			sql = sessionAsItWas
		case s.status == inTransaction && readOnly && !s.transaction.readOnly:
			sql = transactionReadOnly
		}
	})
	return sql
}

// setAccess notes that the SQL of accessChange is being sent.
func (s *session) setAccess(sql string) {
	s.locked(func() {
		s.accessIsKnown = sql != sessionAsItWas
		if sql == transactionReadOnly {
			s.transaction.readOnly = true
		} else {
			s.readOnly = sql == sessionReadOnly
		}
	})
}

// doubtAccess notes that a query of the client's is being sent.
func (s *session) doubtAccess() { s.locked(func() { s.accessIsKnown = false }) }
