package gate

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// activity is something that a worker has been given to do.
type activity struct {
	worker string
	kind   history.Activity
}

// Busy notes that a worker has been given something to do, until done is called.
func (g *Gates) Busy(worker string, kind history.Activity) (done func()) {
	begun := &activity{worker, kind}
	g.change(func() { g.activities = append(g.activities, begun) })
	return func() {
		g.change(func() { g.activities = slices.DeleteFunc(g.activities, func(a *activity) bool { return a == begun }) })
	}
}

// activityOf returns the latest thing that a worker is busy with. It needs the lock.
func (g *Gates) activityOf(worker string) history.Activity {
	for _, a := range slices.Backward(g.activities) {
		if a.worker == worker && a.kind != "" {
			return a.kind
		}
	}
	return ""
}
