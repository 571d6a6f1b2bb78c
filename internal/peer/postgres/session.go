package postgres

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/retrydrill/retrydrill/internal/history"
)

// session is what the two directions of a connection share.
type session struct {
	mu  sync.Mutex
	pid int64
	// due holds the replies that the server owes, the oldest first. Each ends in a ReadyForQuery.
	due []*reply
	// status is that of the last ReadyForQuery.
	status byte
	// readOnly is set while the relay has made the session so.
	readOnly    bool
	transaction transaction
}

type transaction struct {
	// about is the ID of its last statement that may write, or else of its last.
	about                     string
	writes, changed, readOnly bool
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

// next returns the reply that the server is at, or nil, and whether the client may be waiting for a part of it.
func (s *session) next() (r *reply, inParts bool) {
	s.locked(func() {
		if len(s.due) > 0 {
			r, inParts = s.due[0], s.due[0].unsynced
		}
	})
	return r, inParts
}

// joins reports whether a batch belongs to a reply that has been begun and has had no Sync yet.
func (s *session) joins(b *batch) (joins bool) {
	s.locked(func() {
		if joins = len(s.due) > 0 && s.due[len(s.due)-1].unsynced; joins {
			s.due[len(s.due)-1].unsynced = !b.answered
		}
	})
	return joins
}

// describe returns the statement that a batch is, unless it only sets up the session.
func (s *session) describe(b *batch, r *reply) (statement history.Statement, isStatement bool) {
	var texts []string
	for _, q := range b.queries {
		texts = append(texts, q.sql)
		statement.Values = append(statement.Values, q.values...)
		r.hidesWrites = r.hidesWrites || q.hidesWrites
	}
	i := slices.IndexFunc(b.queries, func(q query) bool { return q.name != "" })
	if i < 0 {
		return statement, false
	}
	statement.SQL, statement.Name, statement.Ends, statement.Pipelined = strings.Join(texts, "; "), b.queries[i].name, b.queries[i].ends, !b.answered
	writes := slices.ContainsFunc(b.queries, func(q query) bool { return q.writes })
	s.locked(func() {
		identity := statement.SQL
		if statement.Ends {
			identity += s.transaction.about
		}
		statement.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(identity)))
		if writes || !s.transaction.writes {
			s.transaction.about, s.transaction.writes = statement.ID, writes
		}
	})
	return statement, true
}

// ready ends the oldest reply, and reports whether it made changes final.
func (s *session) ready(r *reply, status byte) (committed bool) {
	s.locked(func() {
		s.due, s.status = s.due[1:], status
		s.transaction.changed = s.transaction.changed || r.result.Changed
		// A command's tag is no proof of its commit: a deferred constraint may fail after it.
		committed = s.transaction.changed && (r.commitTag || (status == idle && r.result.Code == "" && !r.rollbackTag))
		if status == idle && !r.own {
			s.transaction = transaction{}
		}
	})
	return committed
}

// abandon returns the replies to statements that will never come.
func (s *session) abandon() (open []*reply) {
	s.locked(func() {
		open, s.due = slices.DeleteFunc(s.due, func(r *reply) bool { return r.admission == nil }), nil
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
		case len(s.due) > 0:
		case s.status == idle && readOnly && !s.readOnly:
			sql = sessionReadOnly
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
		if sql == transactionReadOnly {
			s.transaction.readOnly = true
		} else {
			s.readOnly = sql == sessionReadOnly
		}
	})
}
