package process

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	Limit int

	mu   sync.Mutex
	kept []byte
	cut  bool
	// earlier is the headline of the lines that began before what is kept.
	earlier headline
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.kept = append(t.kept, p...); len(t.kept) > 2*t.Limit {
		lines := t.wholeLines()
		if ended := bytes.LastIndexByte(lines, '\n') + 1; len(lines)-ended <= longestHeadline {
			lines = lines[:ended] // the last line is still being written, and is read once it is whole
		}
		t.earlier.read(lines)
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

// Excerpt returns the last lines. Node and Java name an error above its stack trace, so if the lines that name the latest
// error are not among the last, they come first, however long ago they were written.
func (t *Tail) Excerpt(last int) []string {
	text := strings.TrimSpace(t.String())
	if text == "" {
		return nil
	}
	end := strings.Split(text, "\n")
	end = end[max(0, len(end)-last):]

	t.mu.Lock()
	defer t.mu.Unlock()
	latest := t.earlier
	latest.read(t.wholeLines())
	var above []string
	for _, line := range []string{latest.failure, latest.cause} {
		shown := slices.ContainsFunc(end, func(l string) bool { return strings.TrimSpace(l) == strings.TrimSpace(line) })
		if line != "" && !shown {
			above = append(above, line, "[...]")
		}
	}
	return append(above, end...)
}

// wholeLines returns what is kept, without a line whose start is lost. It needs the lock.
func (t *Tail) wholeLines() []byte {
	if !t.cut {
		return t.kept
	}
	_, lines, _ := bytes.Cut(t.kept, []byte("\n"))
	return lines
}
