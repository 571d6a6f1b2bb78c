package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// runs groups an operation's attempts into retry loops: one worker's attempts at one write,
// with no new delivery, recover, success page or webhook to set it off again in between.
func (a *account) runs() [][]*history.Request {
	type loop struct {
		worker, destination, route string
		write                      int
	}
	var runs [][]*history.Request
	latest := map[loop]int{}
	for _, r := range a.attempts {
		l := loop{r.Worker, r.Destination, r.Route, r.Write}
		if i, ok := latest[l]; ok && !a.promptedBetween(runs[i][len(runs[i])-1], r) {
			runs[i] = append(runs[i], r)
			continue
		}
		latest[l] = len(runs)
		runs = append(runs, []*history.Request{r})
	}
	return runs
}

func (a *account) promptedBetween(last, next *history.Request) bool {
	if last.Delivery != 0 && last.Delivery == next.Delivery {
		return false
	}
	return a.deliveredBetween(last.Arrived, next.Arrived) || a.markBetween(history.Recovered, last.Arrived, next.Arrived) ||
		a.markBetween(history.Returned, last.Arrived, next.Arrived) ||
		slices.ContainsFunc(a.h.Webhooks, func(w history.Webhook) bool { return last.Arrived.Before(w.Sent) && w.Sent.Before(next.Arrived) })
}

// retries yields each attempt that repeats an earlier one at the same write, with that one.
// Attempts of a changed delivery repeat nothing.
func (a *account) retries(yield func(earlier, retry *history.Request) bool) {
	attempts := slices.DeleteFunc(slices.Clone(a.attempts), func(r *history.Request) bool {
		return !a.revision && a.sentForChange(r)
	})
	for i, retry := range attempts {
		for _, earlier := range slices.Backward(attempts[:i]) {
			if sameWrite(earlier, retry) {
				if !yield(earlier, retry) {
					return
				}
				break
			}
		}
	}
}

// sentForChange reports whether an attempt came from a delivery with changed parameters.
func (a *account) sentForChange(r *history.Request) bool {
	return r.Delivery != 0 && a.h.Delivery(r.Delivery).Changed
}
