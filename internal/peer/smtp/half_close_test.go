package smtp

import (
	"fmt"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/plan"
)

// sendAndHalfClose sends a whole session without reading, and shuts its sending side, as Exim does.
func (s *server) sendAndHalfClose() net.Conn {
	s.t.Helper()
	if runtime.GOOS != "linux" {
		need.Missing(s.t, "Linux")
	}
	conn, err := net.Dial("tcp4", s.address())
	must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "EHLO relay.test\r\nMAIL FROM:<shop@shop.test>\r\nRCPT TO:<ann@example.test>\r\nBDAT %d LAST\r\n%sQUIT\r\n", len(letter), letter)
	must(s.t, err)
	must(s.t, conn.(*net.TCPConn).CloseWrite())
	return conn
}

func TestAClientThatHalfClosesGetsItsReplies(t *testing.T) {
	s := serve(t)
	replies, err := io.ReadAll(s.sendAndHalfClose())
	must(t, err)
	if !strings.Contains(string(replies), "queued as") || !strings.Contains(string(replies), "\r\n221 ") {
		t.Errorf("it got only:\n%s", replies)
	}
	if r := s.history().Requests[0]; !r.Succeeded() {
		t.Errorf("the history says that it was not told: %+v", r)
	}
}

func TestAClientThatHalfClosedIsSeenToLeave(t *testing.T) {
	s := serve(t, plan.Step{Hold: plan.AfterCommit})
	conn := s.sendAndHalfClose()
	s.await(gate.Armed.Held)
	left := func(h *history.History) bool { return h.Request(1).Left.Happened() }
	if history.Ask(s.record, left) {
		t.Error("it is still reading, and counts as gone")
	}
	conn.Close()
	s.await(func(gate.Armed) bool { return history.Ask(s.record, left) })
}
