package mysql

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/history"
)

// session is what the relay knows of the server's side of a connection.
type session struct {
	// status has the server's flags from its last reply.
	status   uint16
	prepared preparedStatements
	// timeSet is set while the relay has stopped the session's clock.
	timeSet bool
	// statements holds the first of the transaction's distinct IDs, and changed is set once it has changed rows.
	statements []string
	changed    bool
}

func (s *session) readSQL(text string) []query {
	return readSQL(text, s.status&mysql.SERVER_STATUS_NO_BACKSLASH_ESCAPED == 0)
}

// describe returns the statement that some queries are, unless they only set up the session.
func (s *session) describe(queries []query) (statement history.Statement, isStatement bool) {
	const mostStatements = 100
	var texts, identity []string
	for _, q := range queries {
		texts, statement.Values = append(texts, q.sql), append(statement.Values, q.values...)
		if q.commitsFirst && s.changed {
			q.name = commit
		}
		if q.name == "" {
			continue // a savepoint's name may be new each time
		}
		if identity = append(identity, q.sql); statement.Name == "" {
			statement.Name, statement.Ends = q.name, q.name == commit || q.name == rollback
		}
		statement.Deadlocks = statement.Deadlocks || q.writes
	}
	if identity == nil {
		return statement, false
	}
	if statement.Ends { // so the commit of a poll that found work differs from that of one which found none
		identity = append(identity, fmt.Sprint(s.statements, s.changed))
	}
	statement.Store, statement.SQL = store, strings.Join(texts, "; ")
	statement.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(identity, ";"))))
	if len(s.statements) < mostStatements && !slices.Contains(s.statements, statement.ID) {
		s.statements = append(s.statements, statement.ID)
	}
	return statement, true
}

// settle follows the transaction through the outcomes of some queries, and returns their result as one statement.
func (s *session) settle(queries []query, outcomes []outcome) (result history.Result) {
	for i, o := range outcomes {
		var q query
		if len(queries) > 0 {
			q = queries[min(i, len(queries)-1)]
		}
		if o.failure != nil {
			if o.failure.Code == mysql.ER_LOCK_DEADLOCK || q.name == commit || s.status&mysql.SERVER_STATUS_IN_TRANS == 0 {
				s.endTransaction()
			}
			return history.Result{Text: o.failure.Message, Code: strconv.Itoa(int(o.failure.Code)), Changed: result.Changed, Committed: result.Committed}
		}
		changed := q.hidesWrites || (q.writes && o.rows > 0)
		s.status, s.changed = o.status, s.changed || changed
		result.Text, result.Rows, result.Changed = q.tag(o.rows), result.Rows+o.rows, result.Changed || changed
		if o.status&mysql.SERVER_STATUS_IN_TRANS == 0 || q.name == commit || q.name == rollback || q.commitsFirst {
			result.Committed = result.Committed || (s.changed && q.name != rollback)
			s.endTransaction()
		}
	}
	return result
}

func (s *session) endTransaction() {
	s.statements, s.changed = nil, false
	s.status &^= mysql.SERVER_STATUS_IN_TRANS
}
