package mysql

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var names = map[string]string{
	"insert ignore into `job`(id) values (1)":          "INSERT IGNORE INTO `job`",
	"/* app */ UPDATE shop.job SET n = 1 # why":        "UPDATE shop.job",
	"WITH due AS (SELECT 1) DELETE FROM job":           "DELETE FROM job",
	"SET STATEMENT max_statement_time=1 FOR COMMIT":    "COMMIT",
	"/*!40000 REPLACE INTO job VALUES (1) */":          "REPLACE INTO job",
	"SELECT id, n FROM job WHERE n = 1 FOR UPDATE":     "SELECT … FROM job",
	"SELECT GET_LOCK('job', 5)":                        "SELECT GET_LOCK(…)",
	"SELECT table_name FROM information_schema.tables": "",
	"SELECT LAST_INSERT_ID()":                          "",
	"ROLLBACK TO SAVEPOINT s1":                         "",
	"SET NAMES utf8mb4":                                "",
}

func TestQueriesAreNamed(t *testing.T) {
	for text, name := range names {
		NewWithT(t).Expect(readSQL(text, true)).To(ConsistOf(WithTransform(func(q query) string { return q.name }, Equal(name))), text)
	}
}

func TestLiteralsAreTakenOutWhole(t *testing.T) {
	g := NewWithT(t)
	queries := readSQL(`SELECT 'a\';b', "c""d", 1.5, t1.x FROM t1; COMMIT`, true)
	g.Expect(queries).To(HaveLen(2))
	g.Expect(queries[0].sql).To(Equal("SELECT ?, ?, ?, t1.x FROM t1"))
	g.Expect(queries[0].values).To(Equal([]string{"a';b", `c"d`, "1.5"}))
	g.Expect(readSQL(`SELECT 'a\', 'b'`, false)[0].values).To(Equal([]string{`a\`, "b"}))
}

func FuzzSQL(f *testing.F) {
	for text := range names {
		f.Add(text, "it's \\ \"")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		var s session
		s.describe(s.readSQL(text))
		q := s.readSQL("SELECT '" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(value) + "'")[0]
		if q.sql != "SELECT ?" || q.values[0] != shown(value) {
			t.Fatalf("%q was read as %q with %q", value, q.sql, q.values)
		}
	})
}

func FuzzExecute(f *testing.F) {
	f.Add(uint8(2), []byte("\x01\x00\x00\x00\x00\x01\x00\x00\x00\x00\x01\x01\x00\xfe\x00\x07\x03one"), []byte("\x01\x00\x00\x00\x01\x00long"))
	f.Fuzz(func(_ *testing.T, parameters uint8, body, longData []byte) {
		var all preparedStatements
		all.add(1, int(parameters), []query{{}})
		all.addLongData(longData)
		all.execute(body)
		all.execute(body)
	})
}

func FuzzHandshake(f *testing.F) {
	f.Add([]byte("\x0a10.11\x00" + strings.Repeat("\xff", 40)))
	f.Fuzz(func(_ *testing.T, payload []byte) {
		narrowGreeting(bytes.Clone(payload))
		narrowResponse(bytes.Clone(payload))
	})
}

// recording is a connection that says some bytes, and listens to nothing.
type recording struct {
	net.Conn
	said io.Reader
}

func (r recording) Read(p []byte) (int, error) { return r.said.Read(p) }
func (recording) Write(p []byte) (int, error)  { return len(p), nil }

func FuzzReply(f *testing.F) {
	f.Add([]byte("\x07\x00\x00\x01\x00\x01\x00\x0a\x00\x00\x00\x0a\x00\x00\x02\xff\xbd\x04#40001x"))
	f.Add([]byte("\x01\x00\x00\x01\x01\x01\x00\x00\x02c\x05\x00\x00\x03\xfe\x00\x00\x02\x00\x05\x00\x00\x04\xfe\x00\x00\x02\x00"))
	f.Fuzz(func(_ *testing.T, said []byte) {
		replying := func() *reply {
			l, gone := newLink(recording{said: bytes.NewReader(said)}), make(chan message)
			close(gone)
			return &reply{connection: &connection{client: l, server: l, fromClient: gone}}
		}
		outcomes, _ := replying().readResults()
		new(session).settle(nil, outcomes)
		_, _, _ = replying().readPrepared()
	})
}
