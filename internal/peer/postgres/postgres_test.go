package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/peer/postgres/pgserver"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/redact"
	"github.com/retrydrill/retrydrill/internal/wire"
)

// rig is a real database with the table job, behind a Peer and its gates.
type rig struct {
	*WithT
	t        *testing.T
	ctx      context.Context
	database *pgserver.Database
	peer     *Peer
	gates    *gate.Gates
	record   *history.Recorder
}

func newRig(t *testing.T) *rig {
	t.Helper()
	need.Postgres(t)
	r := &rig{WithT: NewWithT(t), t: t, ctx: t.Context(), record: history.NewRecorder(history.Setting{}, func() time.Duration { return 0 })}
	server, err := pgserver.Open(r.ctx, nil)
	r.Expect(err).NotTo(HaveOccurred())
	r.database, err = server.Create(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	authority, err := wire.NewAuthority()
	r.Expect(err).NotTo(HaveOccurred())
	r.peer, r.gates = New(r.database, authority), gate.New(r.ctx, r.record, redact.New("hunter2"), 1, gate.Statements{})
	t.Cleanup(func() {
		r.peer.Close()
		r.Expect(r.database.Drop()).To(Succeed())
	})
	defer r.gates.Busy("setup", history.InSetup)()
	r.Expect(r.exec(r.connect("setup", ""), "CREATE TABLE job (id text UNIQUE DEFERRABLE INITIALLY DEFERRED)")).To(Succeed())
	return r
}

// connect opens a connection as a worker. The options are its URL's query.
func (r *rig) connect(worker, options string) *pgx.Conn {
	r.t.Helper()
	env, err := r.peer.Listen(worker, r.gates)
	r.Expect(err).NotTo(HaveOccurred())
	address, _, _ := strings.Cut(env["DRILL_DATABASE_URL"], "?")
	conn, err := pgx.Connect(r.ctx, address+"?"+options)
	r.Expect(err).NotTo(HaveOccurred())
	return conn
}

func (r *rig) exec(conn *pgx.Conn, statements ...string) error {
	for _, sql := range statements {
		var args []any
		if strings.Contains(sql, "$1") {
			args = append(args, "one")
		}
		if _, err := conn.Exec(r.ctx, sql, args...); err != nil {
			return err
		}
	}
	return nil
}

// start runs statements on a goroutine.
func (r *rig) start(conn *pgx.Conn, statements ...string) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- r.exec(conn, statements...) }()
	return ended
}

func (r *rig) awaitHold() {
	for !r.gates.Look().Any(gate.Armed.Held) {
		<-r.record.Changed()
	}
}

func (r *rig) rows() string {
	row, err := r.database.Read(r.ctx, "SELECT count(*) FROM job", nil)
	r.Expect(err).NotTo(HaveOccurred())
	return string(row["count"])
}

func (r *rig) told() []string {
	return history.Ask(r.record, func(h *history.History) (told []string) {
		for _, s := range h.Statements {
			told = append(told, strings.TrimSpace(fmt.Sprint(s.Name, " ", s.Result.Code)))
			if s.Result.Committed {
				told[len(told)-1] += "!"
			}
		}
		return told
	})
}

func codeOf(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return fmt.Sprint(err)
}

const insert = "INSERT INTO job VALUES ($1)"

// inEachProtocol runs a test with prepared statements, with unnamed ones that take two round trips, and with simple queries.
func inEachProtocol(t *testing.T, test func(*rig, *pgx.Conn)) {
	for _, mode := range []string{"cache_statement", "describe_exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) {
			r := newRig(t)
			test(r, r.connect("a", "sslmode=disable&default_query_exec_mode="+mode))
		})
	}
}

func TestCommitsAreToldFromOtherStatements(t *testing.T) {
	inEachProtocol(t, func(r *rig, conn *pgx.Conn) {
		r.Expect(r.exec(conn,
			insert, "SELECT id FROM job WHERE id = $1", "DELETE FROM job WHERE id <> $1",
			"BEGIN", "SELECT id FROM job", "COMMIT",
			"BEGIN", "DELETE FROM job WHERE id = $1", "ROLLBACK",
			"BEGIN", "UPDATE job SET id = $1", "COMMIT",
		)).To(Succeed())
		r.Expect(codeOf(r.exec(conn, insert))).To(Equal("23505"), "the deferred constraint fails after the command's tag")
		r.Expect(r.told()).To(HaveExactElements(
			"INSERT INTO job!", "SELECT id FROM job", "DELETE FROM job",
			"SELECT id FROM job", "COMMIT",
			"DELETE FROM job", "ROLLBACK",
			"UPDATE job", "COMMIT!",
			"INSERT INTO job 23505",
		))
	})
}

func TestHoldsLieOnEitherSideOfTheCommit(t *testing.T) {
	inEachProtocol(t, func(r *rig, conn *pgx.Conn) {
		for _, c := range []struct {
			at        plan.Gate
			sql, rows string
		}{{plan.BeforeStatement, insert, "0"}, {plan.AfterStatement, "DELETE FROM job WHERE id = $1", "0"}} {
			id := r.gates.Arm(plan.Step{Hold: c.at, SQL: "JOB"})
			ended := r.start(conn, c.sql)
			r.awaitHold()
			r.Expect(r.rows()).To(Equal(c.rows), string(c.at))
			r.Expect(ended).NotTo(Receive())
			r.gates.Release(id)
			r.Expect(<-ended).To(Succeed())
		}
	})
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		fault     plan.Fault
		err, rows string
	}{
		{plan.Close, "EOF|closed", "1"}, {plan.Reset, "reset|closed", "1"}, {plan.LoseRequest, "reset|closed", "0"}, {plan.SerializationFailure, "40001", "0"},
	} {
		for sql, statements := range map[string][]string{"insert": {insert}, "commit": {"BEGIN", insert, "COMMIT"}} {
			t.Run(string(c.fault)+" at "+sql, func(t *testing.T) {
				r := newRig(t)
				conn := r.connect("a", "")
				r.gates.Arm(plan.Step{Fault: c.fault, SQL: sql})
				r.Expect(r.exec(conn, statements...)).To(MatchError(MatchRegexp(c.err)))
				r.Expect(r.rows()).To(Equal(c.rows))
				if c.fault == plan.SerializationFailure {
					r.Expect(r.exec(conn, statements...)).To(Succeed(), "the connection goes on")
					r.Expect(r.rows()).To(Equal("1"))
				}
			})
		}
	}
}

func TestRefusingWritesEndsOnOpenConnections(t *testing.T) {
	inEachProtocol(t, func(r *rig, conn *pgx.Conn) {
		r.Expect(r.peer.RefuseWrites(true)).To(Succeed())
		r.Expect(codeOf(r.exec(conn, "SELECT id FROM job WHERE id = $1", insert))).To(Equal("25006"))
		r.Expect(codeOf(r.exec(conn, "BEGIN READ WRITE", insert))).To(Equal("25006"))
		r.Expect(r.peer.RefuseWrites(false)).To(Succeed())
		r.Expect(r.exec(conn, "ROLLBACK", insert)).To(Succeed())
	})
}

// exchange sends frames in one go, and reads until so many of a kind have come. It returns the codes of the errors among them.
func exchange[Last pgproto3.BackendMessage](r *rig, conn *pgx.Conn, count int, messages ...pgproto3.FrontendMessage) (codes []string) {
	frontend := conn.PgConn().Frontend()
	for _, message := range messages {
		frontend.Send(message)
	}
	r.Expect(frontend.Flush()).To(Succeed())
	for count > 0 {
		message, err := frontend.Receive()
		r.Expect(err).NotTo(HaveOccurred())
		switch message := message.(type) {
		case *pgproto3.ErrorResponse:
			codes = append(codes, message.Code)
		case Last:
			count--
		}
	}
	return codes
}

func TestStatementThatFillsItsRowLimitIsCounted(t *testing.T) {
	r := newRig(t)
	conn := r.connect("a", "")
	for _, sql := range []string{"INSERT INTO job VALUES ('x'), ('y') RETURNING id", "SELECT id FROM job", "DELETE FROM job WHERE false RETURNING id"} {
		r.Expect(exchange[*pgproto3.ReadyForQuery](r, conn, 1,
			&pgproto3.Parse{Query: sql}, &pgproto3.Bind{}, &pgproto3.Execute{MaxRows: 1}, &pgproto3.Sync{})).To(BeEmpty())
	}
	r.Expect(r.rows()).To(Equal("2"))
	r.Expect(r.told()).To(HaveExactElements("INSERT INTO job!", "SELECT id FROM job", "DELETE FROM job"))
	r.Expect(history.Ask(r.record, func(h *history.History) int { return h.Statement(2).Result.Rows })).To(Equal(1))
}

func TestRefusingWritesOutlastsAResetOfTheSession(t *testing.T) {
	r := newRig(t)
	conn := r.connect("a", "")
	r.Expect(r.peer.RefuseWrites(true)).To(Succeed())
	for _, reset := range []string{"RESET ALL", "DISCARD ALL", "SET default_transaction_read_only = off"} {
		const write = "INSERT INTO job VALUES ('x')"
		r.Expect(codeOf(r.exec(conn, reset, write))).To(Equal("25006"), reset)
		r.Expect(exchange[*pgproto3.ReadyForQuery](r, conn, 2, &pgproto3.Query{String: reset}, &pgproto3.Query{String: write})).
			To(ConsistOf("25006"), "without waiting for the reply to "+reset)
	}
}

func TestRefusingWritesKeepsTheUnnamedStatement(t *testing.T) {
	r := newRig(t)
	conn := r.connect("a", "")
	exchange[*pgproto3.ParseComplete](r, conn, 1, &pgproto3.Parse{Query: "INSERT INTO job VALUES ('x')"}, &pgproto3.Flush{})
	run := func() []string {
		return exchange[*pgproto3.ReadyForQuery](r, conn, 1,
			&pgproto3.Close{ObjectType: 'S', Name: "old"}, &pgproto3.Bind{}, &pgproto3.Execute{}, &pgproto3.Sync{})
	}
	r.Expect(r.peer.RefuseWrites(true)).To(Succeed())
	r.Expect(run()).To(ConsistOf("25006"))
	r.Expect(r.peer.RefuseWrites(false)).To(Succeed())
	r.Expect(run()).To(BeEmpty())
	r.Expect(r.rows()).To(Equal("1"))
}

func TestWorkerThatWaitsForALockIsSeen(t *testing.T) {
	r := newRig(t)
	a, b := r.connect("a", ""), r.connect("b", "")
	r.Expect(r.exec(a, "SELECT pg_advisory_lock(1)")).To(Succeed())
	r.Expect(r.peer.Waits(r.ctx)).To(BeEmpty())
	ended := r.start(b, "SELECT pg_advisory_lock(1)")
	r.Eventually(r.peer.Waits).WithContext(r.ctx).WithTimeout(time.Minute).Should(ConsistOf(peer.Wait{Worker: "b", Holders: []string{"a"}}))
	r.Expect(a.Close(r.ctx)).To(Succeed())
	r.Expect(<-ended).To(Succeed())
}

func TestWhatIsNotFollowedWorksAndIsNamed(t *testing.T) {
	r := newRig(t)
	conn := r.connect("a", "sslmode=require")
	r.Expect(conn.CopyFrom(r.ctx, pgx.Identifier{"job"}, []string{"id"}, pgx.CopyFromRows([][]any{{"x"}, {"y"}}))).To(BeEquivalentTo(2))

	pipeline := conn.PgConn().StartPipeline(r.ctx)
	pipeline.SendQueryParams("INSERT INTO job VALUES ('z')", nil, nil, nil, nil)
	pipeline.SendFlushRequest()
	r.Expect(pipeline.Flush()).To(Succeed())
	result, err := pipeline.GetResults()
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(result.(*pgconn.ResultReader).Close()).Error().NotTo(HaveOccurred())
	r.Expect(r.rows()).To(Equal("2"), "the commit is the Sync")
	pipeline.SendQueryParams("SELECT id FROM job", nil, nil, nil, nil)
	r.Expect(pipeline.Sync()).To(Succeed())
	r.Expect(pipeline.Close()).To(Succeed())

	r.Expect(r.exec(conn, "LISTEN news", "NOTIFY news")).To(Succeed())
	r.Expect(conn.WaitForNotification(r.ctx)).To(HaveField("Channel", "news"))
	r.Expect(r.told()).To(ContainElements("COPY \"job\"!", "INSERT INTO job", "SELECT id FROM job!"))
	r.Expect(history.Ask(r.record, func(h *history.History) []history.Mark { return h.Marks })).To(ConsistOf(
		HaveField("Text", ContainSubstring("COPY")), HaveField("Text", ContainSubstring("pipeline"))))
}

func TestSecretsAmongTheValuesAreRedacted(t *testing.T) {
	inEachProtocol(t, func(r *rig, conn *pgx.Conn) {
		_, err := conn.Exec(r.ctx, "SELECT id FROM job WHERE id = $1 OR 1 = $1::int", "key hunter2")
		r.Expect(err).To(MatchError(ContainSubstring("hunter2")))
		stored := history.Ask(r.record, func(h *history.History) string { return fmt.Sprint(h.Statements) })
		r.Expect(stored).To(And(ContainSubstring("key "+redact.Placeholder), Not(ContainSubstring("hunter2"))))
	})
}

func TestCommitIsKnownByWhatItEnds(t *testing.T) {
	r := newRig(t)
	const poll = "DELETE FROM job"
	r.Expect(r.exec(r.connect("a", ""),
		"BEGIN", poll, "COMMIT", "BEGIN", poll, poll, "COMMIT", insert, "BEGIN", poll, "COMMIT", "BEGIN", insert, poll, "COMMIT",
	)).To(Succeed())
	var ids []string
	for _, s := range history.Ask(r.record, func(h *history.History) []history.Statement { return h.Statements }) {
		if s.Ends && !slices.Contains(ids, s.ID) {
			ids = append(ids, s.ID)
		}
	}
	r.Expect(ids).To(HaveLen(3), "only the two that found nothing are alike")
}

func TestAServerProcessIsUsedAgainOnlyAsGoodAsNew(t *testing.T) {
	r := newRig(t)
	session := func(sql string) (pid uint32, seen string) {
		conn := r.connect("a", "")
		const traces = `SELECT concat(current_setting('lock_timeout'), to_regclass('scratch'), current_setting('shop.tenant', true) IS NULL,
			(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))`
		r.Expect(conn.QueryRow(r.ctx, traces).Scan(&seen)).To(Succeed())
		r.Expect(r.exec(conn, sql)).To(Succeed())
		r.Expect(conn.Close(r.ctx)).To(Succeed())
		r.Eventually(func() map[int64]string { workers, _ := r.peer.backends(); return workers }, time.Minute).ShouldNot(ContainElement("a"))
		return conn.PgConn().PID(), seen
	}
	const untidy = "SET lock_timeout = '7s'; CREATE TEMP TABLE scratch (); SELECT pg_advisory_lock(pg_backend_pid())"
	first, fresh := session(untidy)
	for pid, used := uint32(0), []uint32{first}; !slices.Contains(used[:len(used)-1], pid); used = append(used, pid) {
		var seen string
		pid, seen = session(untidy)
		r.Expect(seen).To(Equal(fresh))
		r.Expect(len(used)).To(BeNumerically("<", 100), "no process is used again")
	}
	session("SET shop.tenant = 'a'")
	for range 3 {
		_, seen := session("SELECT 1")
		r.Expect(seen).To(Equal(fresh))
	}
}
