package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	driver "github.com/go-sql-driver/mysql"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/process"
	"github.com/retrydrill/retrydrill/internal/redact"
)

// startServer starts one from this machine, as a run does.
func startServer(t *testing.T) *server {
	t.Helper()
	need.MySQL(t)
	t.Setenv(urlVariable, "")
	g := NewWithT(t)
	dir, err := os.MkdirTemp("", "retrydrill-mysql")
	g.Expect(err).NotTo(HaveOccurred())
	janitor, err := process.NewJanitor(dir)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(janitor.Close)
	s, err := openServer(t.Context(), janitor)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(s.Close)
	return s
}

// rig is a real database behind its gates.
type rig struct {
	*WithT
	t        *testing.T
	ctx      context.Context
	database *database
	gates    *gate.Gates
	record   *history.Recorder
	// options are added to each connection's DSN.
	options string
}

func newRig(t *testing.T, s *server, setup ...string) *rig {
	t.Helper()
	r := &rig{WithT: NewWithT(t), t: t, ctx: t.Context(), record: history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })}
	p, err := s.NewPeer(r.ctx, peer.Trial{})
	r.Expect(err).NotTo(HaveOccurred())
	r.database, r.gates = p.(*database), gate.New(r.ctx, r.record, redact.New("it's-hunter2"), 1, gate.Statements{})
	t.Cleanup(func() {
		r.database.Close()
		r.Expect(r.database.Drop()).To(Succeed())
	})
	r.Expect(r.exec(r.open(r.database.Direct()), setup...)).To(Succeed())
	return r
}

func (r *rig) connect(worker string) *sql.Conn {
	env, err := r.database.Listen(worker, r.gates)
	r.Expect(err).NotTo(HaveOccurred())
	return r.open(env)
}

func (r *rig) open(env map[string]string) *sql.Conn {
	db, err := sql.Open("mysql", os.Expand("${USER}:${PASSWORD}@tcp(${HOST}:${PORT})/${NAME}?"+r.options,
		func(part string) string { return env["DRILL_DATABASE_"+part] }))
	r.Expect(err).NotTo(HaveOccurred())
	r.t.Cleanup(func() { db.Close() })
	conn, err := db.Conn(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	return conn
}

// exec binds "one" to a statement's parameter.
func (r *rig) exec(conn *sql.Conn, statements ...string) error {
	for _, statement := range statements {
		var args []any
		if strings.Contains(statement, "?") {
			args = append(args, "one")
		}
		if _, err := conn.ExecContext(r.ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// value reads a column named v, past the relay.
func (r *rig) value(query string) string {
	row, err := r.database.Row(r.ctx, query, nil)
	r.Expect(err).NotTo(HaveOccurred())
	return string(row["v"])
}

func (r *rig) rows() string { return r.value("SELECT count(*) AS v FROM job") }

func (r *rig) statements() []history.Statement {
	return history.Ask(r.record, func(h *history.History) []history.Statement { return h.Statements })
}

// told has each statement's name and error, and a ! for a commit.
func (r *rig) told() (told []string) {
	for _, s := range r.statements() {
		if told = append(told, strings.TrimSpace(s.Name+" "+s.Result.Code)); s.Result.Committed {
			told[len(told)-1] += "!"
		}
	}
	return told
}

func codeOf(err error) string {
	if failure, ok := errors.AsType[*driver.MySQLError](err); ok {
		return fmt.Sprintf("%d %s", failure.Number, failure.SQLState[:])
	}
	return fmt.Sprint(err)
}
