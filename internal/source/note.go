package source

import (
	"io/fs"
	"net"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Connection names a connection by its ports. Workers' namespaces may use the same client port, but not towards the same listener.
type Connection struct{ Client, Server int }

// ConnectionOf names a connection that the harness has accepted.
func ConnectionOf(socket *net.TCPConn) Connection {
	return Connection{Client: socket.RemoteAddr().(*net.TCPAddr).Port, Server: socket.LocalAddr().(*net.TCPAddr).Port}
}

// note says that a request is about to be sent. Its source is zero if none of the target's own code was on the stack.
type note struct {
	Connection
	source history.Source
}

const longestNote = 2048

// parseNote reads the client's port, the server's port, and then the file, the line and the function, with tabs between them.
// It reports whether there are ports. A source that cannot be shown is left out, and the note still stands for its request.
func parseNote(text string) (n note, ok bool) {
	fields := strings.SplitN(text, "\t", 5)
	if len(fields) < 2 {
		return note{}, false
	}
	n.Client, n.Server = positive(fields[0]), positive(fields[1])
	if len(fields) == 5 && len(text) <= longestNote {
		s := history.Source{File: fields[2], Line: positive(fields[3]), Function: fields[4]}
		if s.Line > 0 && fs.ValidPath(s.File) && printable(s.File) && printable(s.Function) {
			n.source = s
		}
	}
	return n, n.Client > 0 && n.Server > 0
}

// positive returns 0 for anything but a positive number.
func positive(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0
	}
	return max(n, 0)
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) })
}
