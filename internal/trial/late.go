package trial

import (
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/aim"
	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

// awaitLateRetries looks a day ahead after something has gone wrong, though the operations seem to be over.
// It reports whether the target sent or made anything more.
func (d *driver) awaitLateRetries() (retried bool) {
	if d.clean || !d.alive() || !d.shows(wentWrong) {
		return false
	}
	skipped := d.clock.skipped
	for d.supervise(); d.runTimers(d.horizon()); d.supervise() {
		d.drain(false)
		retried = true
	}
	return retried || (d.clock.skipped > skipped && d.hasMoreRows())
}

func wentWrong(h *history.History) bool {
	return h.Interrupted() || h.Marked(history.Unreachable, history.Held, history.Cut) ||
		slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Faulted() || (r.Class == history.Write && !r.Succeeded()) })
}

// hasMoreRows stores no reading: after a day, the target may rightly have cleared its rows away.
func (d *driver) hasMoreRows() bool {
	return slices.ContainsFunc(d.delivered(), func(n int) bool {
		return slices.ContainsFunc(d.config.Effects, func(own config.OwnEffect) bool {
			r, taken := d.read(own, d.operation(n))
			return taken && d.shows(func(h *history.History) bool { return r.Count > h.LastReading(n, own.Kind).Count })
		})
	})
}

// learnLater returns what the target sends by itself in the two days after a clean run. A trial may jump one, and then look another ahead.
func (d *driver) learnLater() []aim.Later {
	if !d.alive() || !d.config.HasDestination() {
		return nil
	}
	learned := d.gates.LearnLater()
	d.runTimers(2*day + 2*time.Hour)
	return learned()
}
