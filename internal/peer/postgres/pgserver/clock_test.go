package pgserver

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
)

func openServer(t *testing.T) *Server {
	need.Postgres(t)
	server, err := Open(t.Context(), nil)
	NewWithT(t).Expect(err).To(Succeed())
	return server
}

func createDatabase(t *testing.T, server *Server) *Database {
	database, err := server.Create(t.Context())
	NewWithT(t).Expect(err).To(Succeed())
	t.Cleanup(func() { _ = database.Drop() })
	return database
}

func connect(t *testing.T, database *Database) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), database.URLAt(database.Addr()).String())
	NewWithT(t).Expect(err).To(Succeed())
	return conn // dropping the database ends it
}

func TestEveryFormOfTheTimeMoves(t *testing.T) {
	g, ctx, server := NewWithT(t), t.Context(), openServer(t)
	database, other := createDatabase(t, server), createDatabase(t, server)
	clock, err := database.OpenClock(ctx)
	g.Expect(err).To(Succeed())
	conn := connect(t, database)
	g.Expect(conn.Exec(ctx, `
		CREATE TABLE job (a timestamptz DEFAULT CURRENT_TIMESTAMP, b timestamptz DEFAULT STATEMENT_TIMESTAMP(), c timestamptz);
		CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.c = CURRENT_TIMESTAMP(3); RETURN NEW; END$$;
		CREATE TRIGGER stamp BEFORE INSERT ON job FOR EACH ROW EXECUTE FUNCTION stamp();
		CREATE VIEW present AS SELECT LOCALTIMESTAMP::timestamptz`)).Error().To(Succeed())
	forms := []string{
		"SELECT now()", "SELECT transaction_timestamp()", "SELECT clock_timestamp()", "SELECT timeofday()::timestamptz",
		"SELECT CURRENT_TIMESTAMP", "SELECT CURRENT_DATE + CURRENT_TIME", "SELECT (CURRENT_DATE + LOCALTIME(0))::timestamptz",
		"SELECT timestamptz '2000-01-01' + age(timestamptz '2000-01-01') + LOCALTIME::interval", "SELECT * FROM present",
		"INSERT INTO job DEFAULT VALUES RETURNING least(a, b, c)",
	}
	ahead := func(conn *pgx.Conn, sql string) time.Duration {
		var told time.Time
		g.Expect(conn.QueryRow(ctx, sql).Scan(&told)).To(Succeed(), sql)
		return time.Until(told).Round(time.Hour)
	}
	// The second time, each statement is a prepared one.
	for _, jump := range []time.Duration{0, 49 * time.Hour} {
		g.Expect(clock.Set(ctx, jump)).To(Succeed())
		for _, sql := range forms {
			g.Expect(ahead(conn, sql)).To(Equal(jump), sql)
		}
	}
	g.Expect(ahead(connect(t, other), "SELECT now()")).To(BeZero())

	const same = "SELECT CURRENT_TIMESTAMP = now() AS same, CURRENT_DATE"
	g.Expect(database.Read(ctx, same, nil)).To(And(HaveKeyWithValue("same", BeEquivalentTo("true")), HaveKey("current_date")))
	reader := database.NewReader()
	defer reader.Close()
	g.Expect(reader.Rows(ctx, same, nil, 1)).To(ConsistOf(ContainSubstring(`"same":true`)))
	g.Expect(clock.Report()).To(Equal([]history.Clock{{Name: "PostgreSQL"}}))

	g.Expect(ahead(conn, "SELECT 'now'::timestamptz")).To(BeZero())
	g.Expect(clock.Report()).To(ConsistOf(HaveField("Unmoved", ContainSubstring("the literal 'now'"))))

	// A copy of this database has the function, and no statement shows what it does.
	g.Expect(conn.Exec(ctx, `CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE 'SELECT localtime'; END$$`)).Error().To(Succeed())
	clock, err = database.OpenClock(ctx)
	g.Expect(err).To(Succeed())
	g.Expect(clock.Report()).To(ConsistOf(HaveField("Unmoved", ContainSubstring("'localtime', which EXECUTE may run"))))
}

func TestWithoutASuperuserTheClockMattersOnceItIsRead(t *testing.T) {
	g, ctx, admin := NewWithT(t), t.Context(), openServer(t)
	user := "retrydrill_" + strings.ToLower(rand.Text())
	g.Expect(admin.exec(ctx, "CREATE ROLE "+user+" LOGIN CREATEDB PASSWORD '"+user+"'")).To(Succeed())
	t.Cleanup(func() { _ = admin.exec(context.Background(), "DROP ROLE "+user) })
	plain := *admin.url
	plain.User = url.UserPassword(user, user)
	t.Setenv(URLVariable, plain.String())
	database := createDatabase(t, openServer(t))

	clock, err := database.OpenClock(ctx)
	g.Expect(err).To(Succeed())
	g.Expect(clock.Set(ctx, time.Hour)).To(Succeed())
	conn := connect(t, database)
	g.Expect(conn.Exec(ctx, "CREATE TABLE job (op text)")).Error().To(Succeed())
	g.Expect(clock.Report()).To(ConsistOf(And(HaveField("Unmoved", ContainSubstring("no superuser")), HaveField("Unread", true))))
	g.Expect(conn.Exec(ctx, "ALTER TABLE job ADD at date DEFAULT CURRENT_DATE")).Error().To(Succeed())
	g.Expect(clock.Report()[0].Misleads()).To(BeTrue())

	// A copy of this database has the default, and no statement shows it.
	clock, err = database.OpenClock(ctx)
	g.Expect(err).To(Succeed())
	g.Expect(clock.Report()[0].Misleads()).To(BeTrue())
}
