package mysql

import (
	"maps"
	"sync"
	"time"
)

// roster lists the workers' open connections, by the ids that the server gave them.
type roster struct {
	mu     sync.Mutex
	open   map[string]activity
	opened int
}

// activity is what a connection is doing.
type activity struct {
	worker string
	// since is when its statement went to the server, or zero if it has none there.
	since time.Time
	// namedLock is the lock that the statement asks for with GET_LOCK, if any.
	namedLock string
}

// add returns the connection's number in the trial.
func (r *roster) add(id, worker string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open == nil {
		r.open = map[string]activity{}
	}
	r.open[id] = activity{worker: worker}
	r.opened++
	return r.opened
}

func (r *roster) set(id string, a activity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[id] = a
}

func (r *roster) remove(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, id)
}

func (r *roster) all() map[string]activity {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.open)
}
