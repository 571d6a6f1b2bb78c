package postgres

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

func TestNames(t *testing.T) {
	for sql, want := range map[string]string{
		"select state from job where op='x'":                             "SELECT state FROM job",
		`SELECT "a"."id", "a"."n" FROM "a" FOR UPDATE`:                   `SELECT … FROM "a"`,
		"/* trace 1 */ update job set n = 1":                             "UPDATE job",
		"INSERT INTO job(id) VALUES (1) ON CONFLICT (id) DO UPDATE SET":  "INSERT INTO job",
		"delete from only job":                                           "DELETE FROM ONLY job",
		"WITH due AS (SELECT id FROM job FOR UPDATE) UPDATE job SET n=1": "UPDATE job",
		"WITH done AS (DELETE FROM job RETURNING *) SELECT * FROM done":  "DELETE FROM job, may hide writes",
		"SELECT pg_advisory_lock(hashtext('x'))":                         "SELECT pg_advisory_lock(…)",
		"select * from claim_job($1)":                                    "SELECT claim_job(…), may hide writes",
		"CALL ship($1)":                                                  "CALL ship, may hide writes",
		"end":                                                            "COMMIT",
		"rollback":                                                       "ROLLBACK",
		"ROLLBACK TO SAVEPOINT s":                                        "",
		"BEGIN ISOLATION LEVEL SERIALIZABLE":                             "",
		"SET TIME ZONE 'UTC'":                                            "",
		"SELECT extract(epoch FROM now()), state FROM job":               "SELECT … FROM job",
		"SELECT a IS DISTINCT FROM now() FROM job":                       "SELECT … FROM job",
		"SELECT extract(epoch FROM now())":                               "",
		"SELECT ship(id) FROM job":                                       "SELECT … FROM job, may hide writes",
		"SELECT (SELECT max(n) FROM job), ship(1)":                       "SELECT … FROM job, may hide writes",
		"SELECT now(), coalesce(ship(1), 0)":                             "SELECT ship(…), may hide writes",
		"SELECT count(*), max(id)::varchar(9) FROM job WHERE due(id)":    "SELECT … FROM job",
		"SELECT EXISTS(SELECT 1 FROM job)":                               "SELECT … FROM job",
		"SELECT 1":                                                       "",
		"select pg_catalog.version()":                                    "",
		"SELECT t.oid FROM pg_type t":                                    "",
	} {
		q := readSQL(sql)[0]
		got := q.name
		if q.hidesWrites {
			got += ", may hide writes"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func TestLiteralsBecomeValues(t *testing.T) {
	queries := readSQL("UPDATE t\n  SET n = n+1, note = 'a;b' -- why\n WHERE id = 42 AND op = $1; COMMIT;")
	got := fmt.Sprintf("%d %s %q", len(queries), queries[0].sql, queries[0].values)
	if want := `2 UPDATE t SET n = n+?, note = ? WHERE id = ? AND op = $1 ["1" "a;b" "42"]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzReadSQL(f *testing.F) {
	for _, seed := range []string{"select a from (", "select * from", "insert into", "update", "';", "$$", "(delete", "with x as (update t) select f()"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, q := range readSQL(text) {
			if q.sql == "" || (q.name == "" && (q.hidesWrites || q.ends)) {
				t.Errorf("%q gives %+v", text, q)
			}
		}
	})
}

// Whatever a client sends, the batches are its bytes, in order.
func FuzzBatches(f *testing.F) {
	var seed []byte
	for _, message := range []pgproto3.FrontendMessage{
		&pgproto3.Parse{Name: "s", Query: "UPDATE t SET n = $1"}, &pgproto3.Bind{PreparedStatement: "s", Parameters: [][]byte{nil, {0, 1}}},
		&pgproto3.Execute{}, &pgproto3.Flush{}, &pgproto3.Close{ObjectType: 'S', Name: "s"}, &pgproto3.Sync{}, &pgproto3.Query{String: "COMMIT"},
	} {
		seed, _ = message.Encode(seed)
		f.Add(slices.Clone(seed))
	}
	f.Fuzz(func(t *testing.T, sent []byte) {
		var passed []byte
		reader := newBatchReader(bufio.NewReader(bytes.NewReader(sent)))
		for b, err := reader.next(); err == nil; b, err = reader.next() {
			passed = append(passed, b.frames...)
		}
		if !bytes.HasPrefix(sent, passed) {
			t.Errorf("%q was passed on as %q", sent, passed)
		}
	})
}
