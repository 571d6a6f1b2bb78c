package mysql

import (
	"errors"
	"slices"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

var errCut = errors.New("a fault ended the connection")

// run takes a command that executes queries through the gates, to the server and back.
func (c *connection) run(command message, queries []query) error {
	if len(queries) > 1 {
		c.unfollowed("a query with several commands, which gets a fault only as a whole")
	}
	for _, q := range queries {
		if q.unfollowed != "" {
			c.unfollowed(q.unfollowed)
		}
		if q.callsSysdate {
			c.database.clock.sysdate.Store(true)
		}
	}
	r := &reply{connection: c}
	statement, isStatement := c.session.describe(queries)
	if !isStatement || c.gates == nil {
		defer r.deliver()
		_, err := c.execute(command, queries, r)
		return err
	}
	statement.Connection = c.n
	admission := peer.Admit(c.gates, c.worker, statement, c.left)
	if admission == nil {
		return c.cut(plan.Reset)
	}
	r.withheld = admission.Withholds()
	result, err := c.answer(command, queries, statement, admission.Fault(), r)
	if err != nil {
		admission.Abandon()
		return err
	}
	if !admission.End(result) {
		return c.cut(admission.Fault())
	}
	r.deliver()
	return nil
}

// answer has the server run a statement, unless a fault is to refuse it.
func (c *connection) answer(command message, queries []query, s history.Statement, fault plan.Fault, r *reply) (history.Result, error) {
	readOnly := c.database.readOnly.Load()
	refusal := mysql.NewDefaultError(mysql.ER_OPTION_PREVENTS_STATEMENT, "--read-only")
	switch {
	case fault == plan.SerializationFailure:
		return r.refuse(command, mysql.NewDefaultError(mysql.ER_LOCK_DEADLOCK)), errors.Join(c.forgetLongData(command), c.rollBack())
	case readOnly && s.Name == commit && c.session.changed:
		return r.refuse(command, refusal), c.rollBack()
	case readOnly && slices.ContainsFunc(queries, func(q query) bool { return q.writes }):
		return r.refuse(command, refusal), c.forgetLongData(command)
	}
	c.database.connections.set(c.id, activity{worker: c.worker, since: time.Now(), namedLock: namedLock(queries)})
	defer c.database.connections.set(c.id, activity{worker: c.worker})
	return c.execute(command, queries, r)
}

func (c *connection) execute(command message, queries []query, r *reply) (history.Result, error) {
	// A SET would replace what such a query asks about the one before it.
	if !slices.ContainsFunc(queries, func(q query) bool { return q.looksBack }) {
		if err := c.setTime(); err != nil {
			return history.Result{}, err
		}
	}
	if err := c.server.write(command); err != nil {
		return history.Result{}, err
	}
	outcomes, err := r.readResults()
	return c.session.settle(queries, outcomes), err
}

func (c *connection) setTime() error {
	sql := c.database.clock.setting()
	wasSet := c.session.timeSet
	switch c.session.timeSet = sql != ""; {
	case c.session.timeSet:
		return c.ownQuery(sql)
	case wasSet:
		return c.ownQuery("SET timestamp = DEFAULT")
	}
	return nil
}

// rollBack does what InnoDB does to the loser of a deadlock. After a BEGIN, the session is then back in autocommit.
func (c *connection) rollBack() error {
	c.session.endTransaction()
	return c.ownQuery("ROLLBACK AND NO CHAIN NO RELEASE")
}

// forgetLongData keeps the values that were sent ahead for a refused execution from joining those of the next.
func (c *connection) forgetLongData(command message) error {
	const idEnd = 5
	if !command.is(mysql.COM_STMT_EXECUTE) || len(command.payload) < idEnd {
		return nil
	}
	return c.own(append([]byte{mysql.COM_STMT_RESET}, command.payload[1:idEnd]...))
}

func (c *connection) ownQuery(sql string) error {
	return c.own(append([]byte{mysql.COM_QUERY}, sql...))
}

// own sends a command of the relay's own. Its reply is one message, which the client does not get.
func (c *connection) own(payload []byte) error {
	if err := c.server.write(message{payload: payload}); err != nil {
		return err
	}
	_, err := c.server.read()
	return err
}

// cut decides how the connection ends.
func (c *connection) cut(fault plan.Fault) error {
	if fault != plan.Close {
		_ = c.socket.SetLinger(0)
	}
	return errCut
}
