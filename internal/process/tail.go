package process

import (
	"bytes"
	"sync"
)

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	Limit int

	mu   sync.Mutex
	kept []byte
	cut  bool
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kept = append(t.kept, p...); len(t.kept) > 2*t.Limit {
		t.kept, t.cut = t.kept[:copy(t.kept, t.kept[len(t.kept)-t.Limit:])], true
	}
	return len(p), nil
}

// String returns at most the last Limit bytes. It leaves out a line whose start is lost, which could be half a secret.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.cut && len(t.kept) <= t.Limit {
		return string(t.kept)
	}
	_, lines, _ := bytes.Cut(t.kept[len(t.kept)-t.Limit:], []byte("\n"))
	return "[earlier output left out]\n" + string(lines)
}
