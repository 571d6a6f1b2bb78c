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
	if d.clean || !d.maySkip() || (!d.shows(wentWrong) && len(d.run.Known.Later) == 0) {
		return false
	}
	requests := func(h *history.History) int { return len(h.Requests) }
	skipped, sent, before := d.clock.skipped, d.gates.Look().Sent, history.Ask(d.record, requests)
	// A reconciler may take up only what is old enough. It runs for the last time before a day's key would have expired.
	for _, age := range []time.Duration{d.config.Lease() + time.Second, d.horizon() / 4, d.horizon() - d.horizon()/24} {
		if d.config.Target.Recover == nil || !slices.ContainsFunc(d.delivered(), d.unresolved) || d.gates.Look().Sent > sent {
			break
		}
		d.outlast(min(age, d.horizon()))
		d.recover()
	}
	retried = history.Ask(d.record, requests) > before && d.config.Target.Recover != nil
	if d.alive() {
		retried = d.outlast(d.horizon()) || retried
	}
	return retried || (d.clock.skipped > skipped && d.hasMoreRows())
}

// unresolved reports whether the target has not said how an operation ended.
func (d *driver) unresolved(n int) bool {
	return d.shows(func(h *history.History) bool { return h.LastClaim(n).State == history.Unknown })
}

// outlast skips time until the target has been quiet for a limit, and reports whether it sent anything meanwhile.
func (d *driver) outlast(limit time.Duration) (sent bool) {
	for d.supervise(); d.runTimers(limit); d.supervise() {
		d.drain(false)
		sent = true
	}
	return sent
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
