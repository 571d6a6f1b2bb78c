package wire

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

func breakableEcho(t *testing.T) *Breakable {
	t.Helper()
	echo, err := Serve(func(conn *net.TCPConn) { _, _ = io.Copy(conn, conn) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(echo.Close)
	relay, err := NewBreakable("tcp4", echo.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(relay.Close)
	return relay
}

func connectTo(t *testing.T, relay *Breakable) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp4", relay.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return conn
}

// echoes reports whether a byte comes back before the connection is closed.
func echoes(t *testing.T, conn net.Conn) bool {
	t.Helper()
	_, _ = conn.Write([]byte{1})
	_, err := conn.Read(make([]byte, 1))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the connection was neither answered nor closed")
	}
	return err == nil
}

func TestABreakageTakesTheOpenConnectionOrElseTheNext(t *testing.T) {
	for name, begin := range map[string]func(*Breakable) *Breakage{
		"close": (*Breakable).CloseConnections,
		"drop":  func(b *Breakable) *Breakage { return b.DropConnections(time.Millisecond) },
	} {
		for _, open := range []bool{true, false} {
			relay := breakableEcho(t)
			var conn net.Conn
			if open {
				if conn = connectTo(t, relay); !echoes(t, conn) || relay.LastData().IsZero() {
					t.Fatal("the relay carried no data before the breakage")
				}
			}
			breakage := begin(relay)
			if !open {
				conn = connectTo(t, relay)
			}
			if broken, next := echoes(t, conn), echoes(t, connectTo(t, relay)); broken || !next || !breakage.End() {
				t.Errorf("%s, open %t: the broken connection echoes: %t; the next: %t; felt: %t", name, open, broken, next, breakage.End())
			}
		}
	}
}

func TestADropIsNotFeltWithoutData(t *testing.T) {
	relay := breakableEcho(t)
	echoes(t, connectTo(t, relay))
	if relay.DropConnections(time.Hour).End() {
		t.Error("a drop that discarded nothing counts as felt")
	}
	if !echoes(t, connectTo(t, relay)) {
		t.Error("a drop that has ended took a new connection")
	}
}

func TestClosingPassesOverAConnectionThatItsClientHasClosed(t *testing.T) {
	relay := breakableEcho(t)
	for range 100 {
		conn := connectTo(t, relay)
		echoes(t, conn)
		conn.Close()
		if relay.CloseConnections().End() {
			t.Fatal("closing a connection that its client had left counts as felt")
		}
	}
}
