package pgserver

import (
	"bytes"
	"net"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

type recording struct {
	net.Conn
	bytes []byte
}

func (r *recording) Write(p []byte) (int, error) {
	r.bytes = append(r.bytes, p...)
	return len(p), nil
}

// rewritten sends a stream in pieces of one size.
func rewritten(stream []byte, size int) ([]byte, *Clock) {
	server, clock := &recording{}, &Clock{database: &Database{name: "trial"}, installed: true}
	r := &rewriter{Conn: server, clock: clock}
	for piece := range slices.Chunk(stream, size) {
		_, _ = r.Write(piece)
	}
	return server.bytes, clock
}

func session(database, sql string) (stream []byte) {
	for _, message := range []pgproto3.FrontendMessage{
		&pgproto3.SSLRequest{},
		&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"database": database}},
		&pgproto3.Query{String: sql}, &pgproto3.Parse{Name: "p", Query: sql, ParameterOIDs: []uint32{25}},
		&pgproto3.CopyData{Data: []byte("current_date")}, &pgproto3.Sync{},
	} {
		stream, _ = message.Encode(stream)
	}
	return stream
}

func TestOnlyStatementsForTheTrialsDatabaseAreRewritten(t *testing.T) {
	for database, want := range map[string]string{"trial": `SELECT pg_catalog."current_date"()`, "postgres": "SELECT current_date"} {
		for _, size := range []int{1, 7, 4096} {
			if got, _ := rewritten(session(database, "SELECT current_date"), size); !bytes.Equal(got, session(database, want)) {
				t.Errorf("in pieces of %d, %s got %q", size, database, got)
			}
		}
	}
}

func TestAnEncryptedConnectionIsPassedOnAndNamed(t *testing.T) {
	stream, _ := (&pgproto3.SSLRequest{}).Encode(nil)
	stream = append(stream, "\x16\x03\x01\x02\x00 a handshake"...)
	if got, clock := rewritten(stream, 3); !bytes.Equal(got, stream) || !clock.Report()[0].Misleads() {
		t.Errorf("the server got %q, and the report is %+v", got, clock.Report())
	}
}

func FuzzRewriter(f *testing.F) {
	f.Add(session("trial", "SELECT current_date"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole, _ := rewritten(stream, len(stream)+1)
		if bytewise, _ := rewritten(stream, 1); !bytes.Equal(whole, bytewise) {
			t.Errorf("whole it gives %q, and byte by byte %q", whole, bytewise)
		}
	})
}
