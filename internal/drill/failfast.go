package drill

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"

	"github.com/retrydrill/retrydrill/internal/result"
)

var errFailedFast = errors.New("another trial has failed")

// mostWorking is how many trials may want the CPU at once. Under FailFast the likeliest get a core each,
// since among many starting workers they would end as late as all the others.
func (o Options) mostWorking() int {
	if o.FailFast {
		return runtime.GOMAXPROCS(0)
	}
	return 2 * runtime.GOMAXPROCS(0)
}

// likeliestFirst sorts the jobs of each round by how many trials it takes, roughly, to find a defect with each.
// That grows with a variant's Rank, and with every write or statement that the same fault has been tried on.
// So one fault on twenty statements does not keep all other faults waiting. Jobs without a Rank stay in their order.
func likeliestFirst(queue []*job) {
	type fault struct {
		operation    *operation
		repeat, rank int
	}
	tried, odds := map[fault]int{}, map[*job]int{}
	for _, j := range queue {
		switch {
		case j.isFree():
		case j.Rank == 0:
			odds[j] = math.MaxInt
		default:
			tried[fault{j.operation, j.repeat, j.Rank}]++
			odds[j] = j.Rank * tried[fault{j.operation, j.repeat, j.Rank}]
		}
	}
	slices.SortStableFunc(queue, func(a, b *job) int { return cmp.Or(a.repeat-b.repeat, cmp.Compare(odds[a], odds[b])) })
}

// FailedFast reports whether the run has met its first failure under FailFast.
func (d *Drill) FailedFast() bool { return errors.Is(context.Cause(d.trials), errFailedFast) }

// TrialContext returns a context for a spec's trial, which also ends when the run has FailedFast.
func (d *Drill) TrialContext(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(d.trials, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// RecordUnlessLate is Record, but refuses a trial that ends after the run has FailedFast.
// Such a trial may have been cut short at any point, so its verdict means nothing.
func (d *Drill) RecordUnlessLate(t result.Trial) (_ result.Trial, recorded bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.FailedFast() && t.Verdict != result.Skipped {
		return t, false
	}
	if d.options.FailFast && t.Verdict == result.Fail {
		d.endTrials(errFailedFast)
	}
	return d.record(t), true
}

// LeaveOut counts trials that were not run, or not to their end, if that is because the run has FailedFast.
func (d *Drill) LeaveOut(trials int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.FailedFast() {
		d.report.NotRun += trials
	}
}
