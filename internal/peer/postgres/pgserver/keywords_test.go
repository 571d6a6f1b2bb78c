package pgserver

import (
	"strings"
	"testing"
)

// In a wanted text, @ stands for pg_catalog and a dot. An empty one wants no change.
var rewritings = []struct{ sql, want string }{
	{`SELECT CURRENT_TIMESTAMP, current_date-1`, `SELECT @"current_timestamp"(), @"current_date"()-1`},
	{`SELECT LocalTime (3)`, `SELECT @"localtime" (3)`},
	{`CREATE TABLE t (at timestamptz DEFAULT CURRENT_TIMESTAMP)`, `CREATE TABLE t (at timestamptz DEFAULT now())`},
	{`SELECT 'C:\', current_date, 'current_date'`, `SELECT 'C:\', @"current_date"(), 'current_date'`},
	{`SELECT $1, a$b$, current_date, c$b$`, `SELECT $1, a$b$, @"current_date"(), c$b$`},
	{`DO $x$BEGIN PERFORM current_date, 'current_date'; END$x$`, `DO $x$BEGIN PERFORM @"current_date"(), 'current_date'; END$x$`},
	{`CREATE FUNCTION f() AS 'SELECT ''localtime'', localtime'`, `CREATE FUNCTION f() AS 'SELECT ''localtime'', @"localtime"()'`},
	{sql: `SELECT E'it\'s current_date', 'it''s current_date', "current_date", $$current_date$$`},
	{sql: "SELECT 1 /* /* */ current_date */ -- current_date"},
	{sql: `SELECT t.current_date, 1 AS current_time, my_current_date, current_dates`},
	{sql: `DO $$DECLARE current_time int; BEGIN IF true THEN current_time := 1; END IF; END$$`},
	{sql: `SELECT 'never closed current_date`},
}

func TestKeywordsAreRewrittenOnlyWhereTheyAreCode(t *testing.T) {
	for _, row := range rewritings {
		want := strings.ReplaceAll(row.want, "@", "pg_catalog.")
		if want == "" {
			want = row.sql
		}
		if got := readTimeUse(row.sql).rewritten; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestReadingsOfTheTimeAreSeen(t *testing.T) {
	for sql, want := range map[string]timeUse{
		`SELECT pg_catalog.NOW ()`:                              {reads: true},
		`SELECT 'now'::timestamptz`:                             {reads: true, literal: "'now'"},
		`SELECT DATE 'Today'`:                                   {reads: true, literal: "'today'"},
		`DO $$BEGIN EXECUTE 'SELECT ' || 'CURRENT_DATE'; END$$`: {reads: true, literal: "'current_date', which EXECUTE may run"},
		`SELECT age, 'now', 'now()' FROM rows`:                  {},
	} {
		if got := readTimeUse(sql); got.reads != want.reads || got.literal != want.literal {
			t.Errorf("%s: got %+v, want %+v", sql, got, want)
		}
	}
}

func FuzzRewriting(f *testing.F) {
	for _, row := range rewritings {
		f.Add(row.sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		use := readTimeUse(sql)
		if !use.reads && use.rewritten != sql {
			t.Errorf("%q does not read the time, and became %q", sql, use.rewritten)
		}
	})
}
