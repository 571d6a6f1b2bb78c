package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// AttemptsOf returns the attempts that are taken to be an operation's, in the order of their arrival.
func AttemptsOf(h *history.History, operation int) []*history.Request {
	var attempts []*history.Request
	for _, a := range Share(h, LatestFirst) {
		if a.N == operation {
			attempts = append(attempts, a.Attempts...)
		}
	}
	slices.SortStableFunc(attempts, func(a, b *history.Request) int { return a.N - b.N })
	return slices.Compact(attempts)
}

// LastAttemptThat returns the last attempt that matches, or nil.
func (a *Account) LastAttemptThat(matches func(*history.Request) bool) *history.Request {
	for _, r := range slices.Backward(a.Attempts) {
		if matches(r) {
			return r
		}
	}
	return nil
}

// LastAttempts returns the last attempt at each write before a moment, the latest first.
func (a *Account) LastAttempts(before history.Moment) []*history.Request {
	var last []*history.Request
	for _, r := range slices.Backward(a.Attempts) {
		if r.Arrived.Before(before) && !slices.ContainsFunc(last, r.SameWrite) {
			last = append(last, r)
		}
	}
	return last
}

// LastAttempt returns the attempt at which the operation stood before a moment, or nil. Among writes that go out
// at once it is the one that fared worst, whichever arrived last.
func (a *Account) LastAttempt(before history.Moment) *history.Request {
	attempts := a.LastAttempts(before)
	if len(attempts) == 0 {
		return nil
	}
	latest := attempts[0]
	attempts = keep(attempts, func(r *history.Request) bool { return r == latest || a.H.Setting.Beside(latest.Write, r.Write) })
	slices.SortFunc(attempts, func(a, b *history.Request) int { return b.Write - a.Write })
	if i := slices.IndexFunc(attempts, (*history.Request).RefusedForGood); i >= 0 {
		return attempts[i]
	}
	return attempts[max(0, slices.IndexFunc(attempts, func(r *history.Request) bool { return !r.Succeeded() }))]
}

// Refusal returns the attempt whose refusal stopped the operation before a moment, or nil.
// A refusal of an optional write that the target went on from stops nothing.
func (a *Account) Refusal(before history.Moment) *history.Request {
	if last := a.LastAttempt(before); last.RefusedForGood() {
		return last
	}
	for _, r := range a.LastAttempts(before) {
		if r.RefusedForGood() && a.Needs(r.Kind) {
			return r
		}
	}
	return nil
}

// RefusedAsDone returns the operation's refusal if another attempt had made that very write, as when a second
// capture is told that the payment has been captured. Otherwise it returns nil.
func (a *Account) RefusedAsDone() *history.Request {
	for _, r := range a.refusals {
		madeIt := func(other *history.Request) bool {
			return other.SameWrite(r) && other.Succeeded() && other.Arrived.Before(r.Answered)
		}
		if !r.Faulted() && slices.ContainsFunc(a.Attempts, madeIt) {
			return r
		}
	}
	return nil
}

// Needs reports whether a refusal of a kind is a reason to fail. A stated range of several counts may start at 0
// only because small operations have none.
func (a *Account) Needs(kind string) bool {
	e := a.Expectation(kind)
	return e.Min > 0 || (e.Stated && e.Max > 1)
}

// DeclinedLater returns the last attempt that was answered with a success before a moment and yet declined, or nil.
// A claim that follows such an answer may rest on it.
func (a *Account) DeclinedLater(before history.Moment) *history.Request {
	return a.LastAttemptThat(func(r *history.Request) bool { return r.DeclinedLater && r.Answered.Before(before) })
}

// Hindered reports whether a fault gave the operation a good reason not to have happened.
func (a *Account) Hindered() bool {
	faultedCall := slices.ContainsFunc(a.H.Requests, func(r history.Request) bool { return r.Fault != "" && r.Class != history.Write })
	return a.H.Marked(history.Killed, history.Terminated, history.StoreDown, history.StoreFault, history.Unreachable) ||
		slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool { return d.Lost }) ||
		faultedCall || a.MayBeFaulted || slices.ContainsFunc(a.Attempts, (*history.Request).Faulted)
}

// Stopped reports whether the sender of a request was killed or terminated while the request was open.
func (a *Account) Stopped(r *history.Request) bool {
	return slices.ContainsFunc(a.H.Marks, func(m history.Mark) bool {
		return (m.Kind == history.Killed || m.Kind == history.Terminated) && m.Worker == r.Worker &&
			r.Arrived.Before(m.At) && m.At.Before(r.Answered)
	})
}

// Expired reports whether a key taken by the first attempt would have been forgotten by the second.
func (a *Account) Expired(first, second *history.Request) bool {
	life := a.H.Setting.Contract(first.Destination).Retention
	return life > 0 && second.Arrived.Jumped-first.Arrived.Jumped >= life
}

// MayRepeatFreely reports whether an attempt is at a write that the operation may make any number of times.
func (a *Account) MayRepeatFreely(r *history.Request) bool {
	if r.Write == 0 {
		return false
	}
	w := a.H.Setting.Writes[r.Write-1]
	expected := a.Expectation(w.Kind)
	return (w.Free && expected.Max == 0) || expected.Max < 0
}

// TurnsBetween returns the operation's requests to the scripted model.
func (a *Account) TurnsBetween(from, to history.Moment) (turns []*history.Request) {
	for i, r := range a.H.Requests {
		if r.Turn != nil && r.Turn.Operation == a.N && from.Seq < r.Arrived.Seq && r.Arrived.Before(to) {
			turns = append(turns, &a.H.Requests[i])
		}
	}
	return turns
}

// firstDisturbance returns the moment until which a trial is like a clean run, or End if it stays so.
func firstDisturbance(h *history.History) history.Moment {
	first := End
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
		if r.Faulted() || r.Lost || r.Outcome == history.Stale {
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
