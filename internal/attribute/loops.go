package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// Loops groups an operation's attempts into retry loops: one worker's attempts at one write,
// with no new delivery, recover, success page or webhook to set it off again in between.
func (a *Account) Loops() [][]*history.Request {
	type loop struct {
		worker, destination, route string
		write                      int
	}
	var runs [][]*history.Request
	latest := map[loop]int{}
	for _, r := range a.Attempts {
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

func (a *Account) promptedBetween(last, next *history.Request) bool {
	if next.Arrived.Skipped > last.Arrived.Skipped { // the target had paused until the harness fired its timer
		return true
	}
	if last.Delivery != 0 && last.Delivery == next.Delivery {
		return false
	}
	return a.DeliveredBetween(last.Arrived, next.Arrived) || a.H.MarkedBetween(history.Recovered, last.Arrived, next.Arrived) ||
		a.H.MarkedBetween(history.Returned, last.Arrived, next.Arrived) ||
		slices.ContainsFunc(a.H.Webhooks, func(w history.Webhook) bool { return last.Arrived.Before(w.Sent) && w.Sent.Before(next.Arrived) })
}

// Retries yields each attempt that repeats an earlier one at the same write, with that one.
// Attempts of a changed delivery repeat nothing.
func (a *Account) Retries(yield func(earlier, retry *history.Request) bool) {
	attempts := slices.DeleteFunc(slices.Clone(a.Attempts), func(r *history.Request) bool {
		return !a.Revision && a.SentForChange(r)
	})
	for i, retry := range attempts {
		for _, earlier := range slices.Backward(attempts[:i]) {
			if earlier.SameWrite(retry) {
				if !yield(earlier, retry) {
					return
				}
				break
			}
		}
	}
}

// SentForChange reports whether an attempt came from a delivery with changed parameters.
func (a *Account) SentForChange(r *history.Request) bool {
	return r.Delivery != 0 && a.H.Delivery(r.Delivery).Changed
}
