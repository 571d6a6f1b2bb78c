package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// inDoubt reports whether an attempt left its sender unable to know if it had committed.
// One whose sender was cut off does so before it has been answered.
func inDoubt(r *history.Request) bool { return r.InDoubt || r.Lost }

// declined reports whether the destination refused an attempt for good, now or as a replay of that refusal.
func declined(r *history.Request) bool {
	return r != nil && (r.Outcome == history.Declined || (r.Outcome == history.Replayed && r.ReplaysRefusal))
}

// succeeded reports whether the sender of an attempt was told that the write is done.
func succeeded(r *history.Request) bool {
	done := r.Outcome == history.Committed || r.Outcome == history.Replayed || r.Outcome == history.Unchanged
	return done && !inDoubt(r) && !declined(r) && !partlyRefused(r)
}

// faulted reports whether the harness broke an exchange. A request that is dropped at a gate names no fault.
func faulted(r *history.Request) bool { return r.Fault != "" || r.Outcome == history.Dropped }

func sameWrite(a, b *history.Request) bool {
	return a.Destination == b.Destination && a.Route == b.Route && a.Write == b.Write
}

// lastAttempts returns the last attempt at each write before a moment, the latest first.
func (a *account) lastAttempts(before history.Moment) []*history.Request {
	var last []*history.Request
	for _, r := range slices.Backward(a.attempts) {
		if r.Arrived.Before(before) && !slices.ContainsFunc(last, func(later *history.Request) bool { return sameWrite(r, later) }) {
			last = append(last, r)
		}
	}
	return last
}

// lastAttempt returns the attempt at which the operation stood before a moment, or nil. Among writes that go out
// at once it is the one that fared worst, whichever arrived last.
func (a *account) lastAttempt(before history.Moment) *history.Request {
	attempts := a.lastAttempts(before)
	if len(attempts) == 0 {
		return nil
	}
	latest := attempts[0]
	attempts = slices.DeleteFunc(attempts, func(r *history.Request) bool {
		return r != latest && !beside(a.h.Setting.Writes, latest.Write, r.Write)
	})
	slices.SortFunc(attempts, func(a, b *history.Request) int { return b.Write - a.Write })
	if i := slices.IndexFunc(attempts, declined); i >= 0 {
		return attempts[i]
	}
	return attempts[max(0, slices.IndexFunc(attempts, func(r *history.Request) bool { return !succeeded(r) }))]
}

// refusal returns the attempt whose refusal stopped the operation before a moment, or nil.
// A refusal of an optional write that the target went on from stops nothing.
func (a *account) refusal(before history.Moment) *history.Request {
	if last := a.lastAttempt(before); declined(last) {
		return last
	}
	for _, r := range a.lastAttempts(before) {
		if declined(r) && a.expectation(r.Kind).Min > 0 {
			return r
		}
	}
	return nil
}

// unfinished reports whether the operation settled without a required effect, and was not declined.
func (a *account) unfinished() bool {
	return a.settled() && len(a.missing(end)) > 0 && a.refusal(end) == nil
}

// hindered reports whether a fault gave the operation a good reason not to have happened.
func (a *account) hindered() bool {
	faultedCall := slices.ContainsFunc(a.h.Requests, func(r history.Request) bool { return r.Fault != "" && r.Class != history.Write })
	return a.marked(history.Killed, history.Terminated, history.StoreDown, history.StoreFault, history.Unreachable) ||
		slices.ContainsFunc(a.deliveries, func(d history.Delivery) bool { return d.Lost }) ||
		faultedCall || a.mayBeFaulted || slices.ContainsFunc(a.attempts, faulted)
}

// firstDisturbance returns the moment until which a trial is like a clean run, or end if it stays so.
func firstDisturbance(h *history.History) history.Moment {
	first := end
	note := func(at history.Moment) {
		if at.Before(first) {
			first = at
		}
	}
	for i, d := range h.Deliveries {
		if i > 0 || d.Changed {
			note(d.Began)
		}
	}
	for _, r := range h.Requests {
		if faulted(&r) || r.Lost || r.Outcome == history.Stale {
			note(r.Arrived)
		}
	}
	for _, m := range h.Marks {
		if !slices.Contains(harmlessMarks, m.Kind) {
			note(m.At)
		}
	}
	for _, w := range h.Webhooks {
		note(w.Sent)
	}
	return first
}

var harmlessMarks = []history.MarkKind{history.Started, history.Waited, history.Settling, history.Settled, history.Idle, history.Watched, history.Unfollowed}

// faultless reports whether the trial had one delivery and no fault, as the clean one has.
func (a *account) faultless() bool {
	broken := slices.ContainsFunc(a.h.Requests, func(r history.Request) bool { return r.Lost || faulted(&r) })
	return len(a.h.Deliveries) == 1 && !broken && !a.marked(history.Held, history.Killed, history.Terminated, history.Paused,
		history.StoreDown, history.StoreFault, history.Unreachable, history.Advanced)
}

// Attempts returns the attempts that the rules take to be an operation's, in the order of their arrival.
func Attempts(h *history.History, operation int) []*history.Request {
	var attempts []*history.Request
	for _, a := range attribute(h) {
		if a.N == operation {
			attempts = append(attempts, a.attempts...)
		}
	}
	slices.SortStableFunc(attempts, func(a, b *history.Request) int { return a.N - b.N })
	return slices.Compact(attempts)
}
