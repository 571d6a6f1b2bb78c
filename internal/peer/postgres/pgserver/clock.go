package pgserver

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/retrydrill/retrydrill/internal/clock"
	"github.com/retrydrill/retrydrill/internal/history"
)

//go:embed clock.sql
var clockSQL string

// Clock is the time in one database. It implements clock.Clock.
type Clock struct {
	database *Database
	// installed is set if the database has the functions of clock.sql.
	installed bool
	// mover is the connection on which it is set. A trial may do that a hundred times.
	mover *pgx.Conn

	mu sync.Mutex
	// unmoved is the first reason why some of its time stays behind.
	unmoved string
	// read is set once the target may have asked the database for the time.
	read bool
}

// OpenClock makes the database's time movable, and tries it out. It must come before any connection.
// From then on, every way into the database has its statements rewritten.
func (d *Database) OpenClock(ctx context.Context) (*Clock, error) {
	c := &Clock{database: d}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var err error
	if c.mover, err = c.connect(ctx); err == nil {
		err = c.install(ctx, c.mover)
	}
	if err != nil {
		c.close()
		return nil, fmt.Errorf("preparing the database's clock: %w", err)
	}
	d.clock.Store(c)
	return c, nil
}

func (c *Clock) connect(ctx context.Context) (*pgx.Conn, error) {
	config := c.database.server.config.Copy()
	config.Database, config.DefaultQueryExecMode = c.database.name, pgx.QueryExecModeSimpleProtocol
	return pgx.ConnectConfig(ctx, config)
}

// close does nothing for a nil Clock.
func (c *Clock) close() {
	if c != nil && c.mover != nil {
		_ = c.mover.Close(context.Background()) // the database is about to be dropped or copied
		c.mover = nil
	}
}

// storedReads finds out whether the schema that the database was copied with asks for the time.
const storedReads = `SELECT EXISTS (SELECT FROM (
	SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
	UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE oid >= 16384
	UNION ALL SELECT pg_get_ruledef(oid) FROM pg_rewrite WHERE oid >= 16384
	UNION ALL SELECT pg_get_expr(polqual, polrelid) FROM pg_policy
	UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE oid >= 16384 AND prokind <> 'a'
) AS stored (sql) WHERE sql ~* '\m(now|age|timeofday|\w+_timestamp|current_date|current_time|localtime(stamp)?)\M')`

func (c *Clock) install(ctx context.Context, conn *pgx.Conn) error {
	// A copy of a database has its template's functions.
	err := conn.QueryRow(ctx, "SELECT to_regproc('retrydrill_ahead') IS NOT NULL").Scan(&c.installed)
	if err == nil && !c.installed {
		_, err = conn.Exec(ctx, clockSQL)
	}
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused {
		const insufficientPrivilege = "42501"
		c.unmoved = "the server refused to have now() replaced: " + refusal.Message
		if refusal.Code == insufficientPrivilege {
			c.unmoved = "the user in " + URLVariable + " is no superuser"
		}
		return conn.QueryRow(ctx, storedReads).Scan(&c.read)
	}
	if err != nil {
		return err
	}
	c.installed = true
	return errors.Join(c.probe(ctx, conn), move(ctx, conn, 0), c.readFunctions(ctx, conn))
}

// readFunctions looks for time that stays behind in the functions that the database was copied with.
func (c *Clock) readFunctions(ctx context.Context, conn *pgx.Conn) error {
	rows, _ := conn.Query(ctx, "SELECT prosrc FROM pg_proc WHERE oid >= 16384 AND pronamespace <> 'pg_catalog'::regnamespace")
	bodies, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, body := range bodies {
		if use := readTimeUse(body); use.literal != "" {
			c.note(true, "a function takes the time from the literal "+use.literal)
		}
	}
	return err
}

// Set implements clock.Clock.
func (c *Clock) Set(ctx context.Context, ahead time.Duration) error {
	if !c.installed || c.mover == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := move(ctx, c.mover, ahead); err != nil {
		return fmt.Errorf("moving the database's clock: %w", err)
	}
	return nil
}

func move(ctx context.Context, conn *pgx.Conn, ahead time.Duration) error {
	_, err := conn.Exec(ctx, "SELECT setval('information_schema.retrydrill_ahead', $1)", int64(ahead/time.Second))
	return err
}

// probe sets the clock, and asks for the time in each way to see that it has moved.
func (c *Clock) probe(ctx context.Context, conn *pgx.Conn) error {
	const moved = `SELECT now() = retrydrill_now() + ahead AND transaction_timestamp() = now() AND "current_timestamp"() = now()
		AND statement_timestamp() = retrydrill_statement() + ahead AND clock_timestamp() >= now()
		FROM make_interval(secs => $1) AS ahead`
	seconds, ok := int64(clock.Probe/time.Second), false
	if err := move(ctx, conn, clock.Probe); err != nil {
		return err
	}
	if err := conn.QueryRow(ctx, moved, seconds).Scan(&ok); err != nil {
		return err
	}
	if !ok {
		c.note(true, "after a jump, this version of the server told the wrong time")
	}
	return nil
}

func (c *Clock) note(read bool, unmoved string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.read, c.unmoved = c.read || read, cmp.Or(c.unmoved, unmoved)
}

// rewrite returns a statement as the server is to get it.
func (c *Clock) rewrite(sql string) string {
	use := readTimeUse(sql)
	if use.literal != "" {
		c.note(true, "a statement takes the time from the literal "+use.literal)
	}
	c.note(use.reads, "")
	if !c.installed {
		return sql
	}
	return use.rewritten
}

// Report implements clock.Clock.
func (c *Clock) Report() []history.Clock {
	c.mu.Lock()
	defer c.mu.Unlock()
	return []history.Clock{{Name: "PostgreSQL", Unmoved: c.unmoved, Unread: c.unmoved != "" && !c.read}}
}

// withClock has the statements on a new connection to the server rewritten, if the database has a Clock.
func (d *Database) withClock(conn net.Conn, err error) (net.Conn, error) {
	if c := d.clock.Load(); c != nil && err == nil {
		return &rewriter{Conn: conn, clock: c}, nil
	}
	return conn, err
}

// avoidsTLS reports whether connections to the server go without TLS, so that their statements can be rewritten.
func (d *Database) avoidsTLS() bool { return d.clock.Load() != nil && !d.server.NeedsTLS }

// configure points one of the harness's own connections at the database, and at its time.
func (d *Database) configure(config *pgconn.Config) {
	config.Database = d.name
	if d.avoidsTLS() {
		config.TLSConfig, config.Fallbacks = nil, nil
	}
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		return d.withClock(dial(ctx, network, address))
	}
}
