package trial

import (
	"maps"
	"sync"
	"time"
)

// Load knows which trials of a run are only waiting, and so leave the CPU to others. Its zero value is ready for use.
type Load struct {
	mu sync.Mutex
	// waiting has when each was last seen to.
	waiting map[*watch]time.Time
}

// note does nothing for a nil Load.
func (l *Load) note(w *watch, waiting bool) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting == nil {
		l.waiting = map[*watch]time.Time{}
	}
	if delete(l.waiting, w); waiting {
		l.waiting[w] = time.Now()
	}
}

// Waiting counts them. A trial that has stopped looking at its workers is at work itself, or has ended.
func (l *Load) Waiting() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.waiting, func(_ *watch, seen time.Time) bool { return time.Since(seen) > slowTick+tick })
	return len(l.waiting)
}
