package mysql

import (
	"database/sql"
	"io"
	"strings"
	"testing"
	"time"

	driver "github.com/go-sql-driver/mysql"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
)

const (
	jobTable = "CREATE TABLE job (id varchar(80) PRIMARY KEY, note longtext)"
	insert   = "INSERT INTO job (id) VALUES (?)"
)

func TestRelay(t *testing.T) {
	s := startServer(t)
	for name, test := range map[string]func(*rig, *sql.Conn){
		"commits are told from other statements":   commitsAreTold,
		"a deadlock rolls back the transaction":    deadlockRollsBack,
		"a lost reply leaves the commit":           lostReplyLeavesCommit,
		"read-only refuses writes and commits":     readOnlyRefuses,
		"a cut ends every way in":                  cutEndsConnections,
		"values are redacted":                      valuesAreRedacted,
		"lock waits are seen":                      lockWaitsAreSeen,
		"the clock moves and runs on":              clockMoves,
		"what is not followed works, and is named": unfollowedIsNamed,
		"queries only read, and do not wait":       queriesOnlyRead,
	} {
		for form, options := range map[string]string{"prepared": "", "text": "interpolateParams=true&multiStatements=true&compress=true"} {
			t.Run(name+"/"+form, func(t *testing.T) {
				r := newRig(t, s, jobTable)
				r.options = options
				test(r, r.connect("a"))
			})
		}
	}
}

func commitsAreTold(r *rig, conn *sql.Conn) {
	r.Expect(r.exec(conn,
		insert, "SELECT id FROM job WHERE id = ?", "DELETE FROM job WHERE id <> ?", "SELECT @@version",
		"BEGIN", "DELETE FROM job", "ROLLBACK",
		"SET autocommit = 0", "DELETE FROM job", "COMMIT", insert, "SET autocommit = 1",
	)).To(Succeed())
	r.Expect(codeOf(r.exec(conn, insert))).To(Equal("1062 23000"))
	r.Expect(r.told()).To(Equal([]string{
		"INSERT INTO job!", "SELECT id FROM job", "DELETE FROM job", "DELETE FROM job", "ROLLBACK",
		"DELETE FROM job", "COMMIT!", "INSERT INTO job", "COMMIT!", "INSERT INTO job 1062",
	}))
}

func deadlockRollsBack(r *rig, conn *sql.Conn) {
	r.gates.Arm(plan.Step{Fault: plan.SerializationFailure, SQL: "UPDATE job"})
	r.Expect(codeOf(r.exec(conn, "BEGIN", insert, "UPDATE job SET note = ?"))).To(Equal("1213 40001"))
	r.Expect(r.rows()).To(Equal("0"))
	r.Expect(r.exec(conn, insert)).To(Succeed())
	r.Expect(r.rows()).To(Equal("1"), "the session is back in autocommit")
}

func lostReplyLeavesCommit(r *rig, conn *sql.Conn) {
	r.gates.Arm(plan.Step{Fault: plan.Close, SQL: "COMMIT"})
	r.Expect(r.exec(conn, "BEGIN", insert, "COMMIT")).To(MatchError(driver.ErrInvalidConn))
	r.Expect(r.rows()).To(Equal("1"))
}

func readOnlyRefuses(r *rig, conn *sql.Conn) {
	r.Expect(r.exec(conn, "BEGIN", insert)).To(Succeed())
	r.Expect(r.database.RefuseWrites(true)).To(Succeed())
	r.Expect(codeOf(r.exec(conn, "COMMIT"))).To(Equal("1290 HY000"))
	r.Expect(codeOf(r.exec(conn, insert))).To(Equal("1290 HY000"))
	r.Expect(r.exec(conn, "SELECT id FROM job", "COMMIT")).To(Succeed())
	r.Expect(r.database.RefuseWrites(false)).To(Succeed())
	r.Expect(r.exec(conn, insert)).To(Succeed())
}

func cutEndsConnections(r *rig, conn *sql.Conn) {
	direct := r.open(r.database.Direct())
	r.database.Cut(true)
	r.Expect(r.exec(conn, insert)).NotTo(Succeed())
	r.Expect(r.exec(direct, insert)).NotTo(Succeed())
	r.database.Cut(false)
	r.Expect(r.exec(r.connect("a"), insert)).To(Succeed())
}

func valuesAreRedacted(r *rig, conn *sql.Conn) {
	_, err := conn.ExecContext(r.ctx, "INSERT INTO job VALUES (?, ?)", 42, "it's-hunter2")
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(r.statements()).To(ConsistOf(And(
		HaveField("SQL", "INSERT INTO job VALUES (?, ?)"), HaveField("Values", HaveExactElements("42", HavePrefix("[redacted"))),
	)))
}

func lockWaitsAreSeen(r *rig, a *sql.Conn) {
	b := r.connect("b")
	for take, release := range map[string]string{"INSERT IGNORE INTO job (id) VALUES (?)": "COMMIT", "SELECT GET_LOCK(?, 60)": "DO RELEASE_LOCK(?)"} {
		r.Expect(r.exec(a, "BEGIN", take)).To(Succeed())
		r.Expect(r.database.Waits(r.ctx)).To(BeEmpty())
		ended := make(chan error, 1)
		go func() { ended <- r.exec(b, take, release) }()
		r.Eventually(r.database.Waits).WithContext(r.ctx).WithTimeout(time.Minute).Should(ConsistOf(peer.Wait{Worker: "b", Holders: []string{"a"}}))
		r.Expect(r.exec(a, release)).To(Succeed())
		r.Expect(<-ended).To(Succeed())
	}
}

func clockMoves(r *rig, conn *sql.Conn) {
	now := func() (seconds float64) {
		r.Expect(conn.QueryRowContext(r.ctx, "SELECT UNIX_TIMESTAMP(NOW(6))").Scan(&seconds)).To(Succeed())
		return seconds
	}
	clock, err := r.database.OpenClock(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(clock.Set(r.ctx, 48*time.Hour)).To(Succeed())
	first := now()
	r.Expect(first).To(BeNumerically("~", time.Now().Add(48*time.Hour).Unix(), 60))
	r.Expect(now()).To(BeNumerically(">", first))
	r.Expect(r.value("SELECT NOW() > SYSDATE() + INTERVAL 1 DAY AS v")).To(Equal("1"))
	r.Expect(clock.Set(r.ctx, 0)).To(Succeed())
	r.Expect(now()).To(BeNumerically("~", time.Now().Unix(), 60))
	r.Expect(r.exec(conn, "SELECT SYSDATE()")).To(Succeed())
	r.Expect(clock.Report()).To(ConsistOf(HaveField("Unmoved", ContainSubstring("SYSDATE"))))
}

func unfollowedIsNamed(r *rig, conn *sql.Conn) {
	driver.RegisterReaderHandler("jobs", func() io.Reader { return strings.NewReader("x\ny\n") })
	r.Expect(r.exec(conn,
		"SET GLOBAL local_infile = 1", "LOAD DATA LOCAL INFILE 'Reader::jobs' INTO TABLE job (id)",
		"CREATE PROCEDURE jobs() SELECT id FROM job", "CALL jobs()", insert,
	)).To(Succeed())
	r.Expect(r.rows()).To(Equal("3"))
	r.Expect(history.Ask(r.record, func(h *history.History) []history.Mark { return h.Marks })).To(ContainElements(
		HaveField("Text", ContainSubstring("LOAD DATA LOCAL")), HaveField("Text", ContainSubstring("stored procedure")),
	))
}

func queriesOnlyRead(r *rig, conn *sql.Conn) {
	r.Expect(r.exec(conn, insert)).To(Succeed())
	r.Expect(r.database.Rows(r.ctx, "SELECT id, note, 7 AS n FROM job WHERE id = ?", []string{"one"}, 5)).To(ConsistOf(`{"id":"one","note":null,"n":7}`))
	r.Expect(r.database.Row(r.ctx, "DELETE FROM job", nil)).Error().To(MatchError(ContainSubstring("READ ONLY")))
	r.Expect(r.exec(conn, "LOCK TABLES job WRITE")).To(Succeed())
	r.Expect(r.database.Rows(r.ctx, "SELECT id FROM job", nil, 5)).Error().To(MatchError(peer.ErrLocked))
}

func TestCopyHasWhatMigrateMade(t *testing.T) {
	s := startServer(t)
	migrated := newRig(t, s, jobTable,
		"CREATE TABLE a_step (n SERIAL, job varchar(80), twice int AS (2 * 3), FOREIGN KEY (job) REFERENCES job (id))",
		insert, "INSERT INTO a_step (job) VALUES (?)",
		"CREATE TRIGGER noted BEFORE INSERT ON job FOR EACH ROW BEGIN SET NEW.note = 'new'; END",
		"CREATE FUNCTION seven() RETURNS int DETERMINISTIC RETURN 7",
		"CREATE VIEW z AS SELECT seven() + count(*) AS v FROM job", "CREATE VIEW b AS SELECT v FROM z")
	migrated.Expect(migrated.database.KeepAsTemplate(t.Context())).To(Succeed())

	r := newRig(t, s, "INSERT INTO job (id) VALUES ('two')")
	r.Expect(r.value("SELECT GROUP_CONCAT(id, ':', IFNULL(note, '') ORDER BY id) AS v FROM job")).To(Equal(`"one:,two:new"`))
	r.Expect(r.value("SELECT twice AS v FROM a_step")).To(Equal("6"))
	r.Expect(r.value("SELECT v FROM b")).To(Equal("9"))
	r.Expect(codeOf(r.exec(r.connect("a"), "DELETE FROM job"))).To(Equal("1451 23000"))
	r.Expect(newRig(t, s).rows()).To(Equal("1"))
}

func TestServerFromAURL(t *testing.T) {
	g, running := NewWithT(t), startServer(t)
	t.Setenv(urlVariable, "mysql://"+running.user+":"+running.password+"@"+running.address)
	s, err := openServer(t.Context(), nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(newRig(t, s, jobTable).rows()).To(Equal("0"))

	for _, bad := range []string{"postgres://me:hunter2@%s", "mysql://me:hunter2@%s?tls=true", "mysql://me:hunter2@%s", "mysql://me:hunter2%@%s"} {
		t.Setenv(urlVariable, strings.Replace(bad, "%s", running.address, 1))
		g.Expect(openServer(t.Context(), nil)).Error().To(MatchError(And(ContainSubstring(urlVariable), Not(ContainSubstring("hunter2")))))
	}
}
