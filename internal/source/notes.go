package source

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/retrydrill/retrydrill/internal/history"
)

// mostBytes is how much of a trial's notes is read. It is far more than the requests that a trial takes come to.
const mostBytes = 16 << 20

// Notes reads what the hooks of one trial's workers write. It is safe for concurrent use.
type Notes struct {
	file *os.File
	root string

	mu     sync.Mutex
	unread io.LimitedReader
	// unfinished is the start of a note that is still being written.
	unfinished []byte
	waiting    map[Connection]history.Source
	// unsure has the connections on which a note came before the previous one's request, as with pipelining.
	// Their notes and requests can no longer be paired.
	unsure map[Connection]bool
}

// NewNotes makes the file of notes in dir. The target's own code is what lies under root. The caller must Close it.
func NewNotes(dir, root string) (*Notes, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, fmt.Errorf("finding the config's folder: %w", err)
	}
	file, err := os.OpenFile(filepath.Join(dir, "sources"), os.O_RDONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, fmt.Errorf("making the file for the sources of requests: %w", err)
	}
	_ = file.Chmod(0o622) // without it, a worker that runs as another user only gets no sources
	return &Notes{
		file: file, root: root, unread: io.LimitedReader{R: file, N: mostBytes},
		waiting: map[Connection]history.Source{}, unsure: map[Connection]bool{},
	}, nil
}

// Variables tell the hooks where to write, and whose code to name.
func (n *Notes) Variables() map[string]string {
	return map[string]string{"RETRYDRILL_SOURCE_NOTES": n.file.Name(), "RETRYDRILL_SOURCE_ROOT": n.root}
}

// Take returns the source of the request that has just arrived on a connection, or the zero Source. Each note serves one request.
func (n *Notes) Take(c Connection) history.Source {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.readOn()
	found := n.waiting[c]
	delete(n.waiting, c)
	if n.unsure[c] {
		return history.Source{}
	}
	return found
}

// readOn enters the notes that were written since it last ran. It needs the lock.
func (n *Notes) readOn() {
	added, _ := io.ReadAll(&n.unread) // a request whose note cannot be read has no source
	text := append(n.unfinished, added...)
	for {
		line, rest, whole := bytes.Cut(text, []byte("\n"))
		if !whole {
			n.unfinished = text
			return
		}
		if next, ok := parseNote(string(line)); ok {
			if _, early := n.waiting[next.Connection]; early {
				n.unsure[next.Connection] = true
			}
			n.waiting[next.Connection] = next.source
		}
		text = rest
	}
}

// Close closes the file. It does nothing for nil Notes.
func (n *Notes) Close() {
	if n != nil {
		n.file.Close()
	}
}
