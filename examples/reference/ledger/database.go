package ledger

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	_ "modernc.org/sqlite"             // the "sqlite" driver
)

var (
	//go:embed schema.sql
	schema string
	//go:embed schema_mysql.sql
	mysqlSchema string
)

// dialect is what differs between the databases.
type dialect struct {
	driver, schema string
	// keepOperation and replaceAttempt end an INSERT whose row may exist.
	keepOperation, replaceAttempt string
	// numbered is set if the placeholders are $1 and $2, rather than question marks.
	numbered bool
}

func standard(driver string) dialect {
	return dialect{
		driver: driver, schema: schema, numbered: true,
		keepOperation:  `ON CONFLICT (tenant, id) DO NOTHING`,
		replaceAttempt: `ON CONFLICT (op_key, n) DO UPDATE SET outcome = excluded.outcome, detail = excluded.detail`,
	}
}

// locate returns a database's dialect, and the name by which its driver opens it.
func locate(database string) (dialect, string, error) {
	switch scheme, _, _ := strings.Cut(database, "://"); scheme {
	case "postgres", "postgresql":
		return standard("pgx"), database, nil
	case "mysql":
		u, err := url.Parse(database)
		if err != nil {
			return dialect{}, "", fmt.Errorf("read the mysql:// URL: %w", errors.Unwrap(err)) // without the password
		}
		c := mysql.NewConfig()
		c.Net, c.Addr, c.DBName, c.User, c.MultiStatements = "tcp", u.Host, strings.TrimPrefix(u.Path, "/"), u.User.Username(), true
		c.Passwd, _ = u.User.Password()
		return dialect{
			driver: "mysql", schema: mysqlSchema,
			keepOperation:  `ON DUPLICATE KEY UPDATE id = id`,
			replaceAttempt: `ON DUPLICATE KEY UPDATE outcome = VALUES(outcome), detail = VALUES(detail)`,
		}, c.FormatDSN(), nil
	}
	// An attempt must survive a power cut once it may have been sent, hence synchronous(full).
	return standard("sqlite"), "file:" + url.PathEscape(database) +
		"?_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_txlock=immediate", nil
}

// transaction takes statements with question marks for placeholders, whatever the database.
type transaction struct {
	tx *sql.Tx
	dialect
}

func (t transaction) exec(ctx context.Context, statement string, args ...any) error {
	_, err := t.tx.ExecContext(ctx, t.placeholders(statement), args...)
	return err
}

func (t transaction) query(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	return t.tx.QueryContext(ctx, t.placeholders(statement), args...)
}

func (d dialect) placeholders(statement string) string {
	for n := 1; d.numbered && strings.Contains(statement, "?"); n++ {
		statement = strings.Replace(statement, "?", "$"+strconv.Itoa(n), 1)
	}
	return statement
}
