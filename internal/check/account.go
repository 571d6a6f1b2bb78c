package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// account is one operation's share of a history.
type account struct {
	history.Operation
	h        *history.History
	attempts []*history.Request
	effects  []*history.Effect
	claims   []history.Claim
	// guessed holds the numbers of the effects whose parameters fit another operation just as well.
	guessed map[int]bool
	// mayBeFaulted is set when a fault hit an attempt that nothing tells to be this operation's or another's.
	mayBeFaulted bool
	// undoneAt holds when each effect that was taken back whole was so, by its number.
	undoneAt map[int]history.Moment
	contents contents
	others   []*account
}

func (a *account) settled() bool { return a.h.FirstMark(history.Settled).Happened() }

func (a *account) expectation(kind string) history.Expectation {
	i := slices.IndexFunc(a.h.Setting.Expect, func(e history.Expectation) bool { return e.Kind == kind })
	if i < 0 {
		return history.Expectation{Kind: kind}
	}
	return a.h.Setting.Expect[i]
}

// made returns the effects of a kind that were committed before a moment; the zero Moment is the end.
func (a *account) made(kind string, before history.Moment) []*history.Effect {
	var made []*history.Effect
	for _, e := range a.effects {
		if e.Kind == kind && e.At.Before(before) {
			made = append(made, e)
		}
	}
	return made
}

// standing is made without the effects that had been undone by then.
func (a *account) standing(kind string, before history.Moment) []*history.Effect {
	return slices.DeleteFunc(a.made(kind, before), func(e *history.Effect) bool { return a.undone(e, before) })
}

// undone reports whether an effect had been taken back whole before a moment.
func (a *account) undone(e *history.Effect, before history.Moment) bool {
	return a.undoneAt[e.N].Before(before)
}

// tally counts the effects that an operation calls for and has so far: of each kind, and of each part of a kind.
type tally map[slot]int

type slot struct{ kind, part string }

// takes counts an effect if the operation has room for it, and reports whether it had.
// Where it calls for several that differ, there is none for a second of the same content: 1, 2, 2 is not 1, 2, 3.
func (a *account) takes(t tally, e *history.Effect) bool {
	expected := a.expectation(e.Kind)
	all := slot{kind: e.Kind}
	if expected.Max >= 0 && t[all] >= expected.Max {
		return false
	}
	if same := all; a.hasParts(expected) {
		if same.part = a.contents.of(a.h, e); t[same] > 0 {
			return false
		}
		t[same]++
	}
	t[all]++
	return true
}

// sort splits effects of one kind into those that the operation calls for and the rest.
func (a *account) sort(effects []*history.Effect) (due, extra []*history.Effect) {
	t := tally{}
	for _, e := range effects {
		if a.takes(t, e) {
			due = append(due, e)
		} else {
			extra = append(extra, e)
		}
	}
	return due, extra
}

// hasParts reports whether the effects of a kind are distinct parts, as the clean run's were.
func (a *account) hasParts(expected history.Expectation) bool {
	writes := ofKind(a.h.Setting.Writes, expected.Kind)
	for i, w := range writes {
		if repeats(w, writes[:i]) {
			return false
		}
	}
	parts := len(writes)
	return parts > 1 && (expected.Max == parts || expected.Max < 0 && expected.Min <= parts)
}

// original returns the effect among earlier ones that e repeats, if any.
func (a *account) original(e *history.Effect, earlier []*history.Effect) *history.Effect {
	for _, other := range earlier {
		if other.N < e.N && a.contents.of(a.h, other) == a.contents.of(a.h, e) {
			return other
		}
	}
	return nil
}

// missing returns the expectations that were not met before a moment.
func (a *account) missing(before history.Moment) []history.Expectation {
	var missing []history.Expectation
	for _, expected := range a.h.Setting.Expect {
		if due, _ := a.sort(a.standing(expected.Kind, before)); len(due) < expected.Min {
			missing = append(missing, expected)
		}
	}
	return missing
}

// required returns the effects that success and failure are about, net of those undone.
func (a *account) required() []*history.Effect {
	var required []*history.Effect
	for _, expected := range a.h.Setting.Expect {
		if expected.Min > 0 {
			required = append(required, a.standing(expected.Kind, history.Moment{})...)
		}
	}
	return required
}

// lastAttempt returns the operation's last attempt before a moment, or nil.
func (a *account) lastAttempt(before history.Moment) *history.Request {
	for _, r := range slices.Backward(a.attempts) {
		if r.Arrived.Before(before) {
			return r
		}
	}
	return nil
}

// deliveredBetween reports whether a delivery of the operation began between two moments.
func (a *account) deliveredBetween(after, before history.Moment) bool {
	return slices.ContainsFunc(a.h.Deliveries, func(d history.Delivery) bool {
		return d.Operation == a.N && after.Seq < d.Began.Seq && d.Began.Before(before)
	})
}

// markBetween reports whether the harness made a kind of mark between two moments.
func (a *account) markBetween(kind history.MarkKind, after, before history.Moment) bool {
	return slices.ContainsFunc(a.h.Marks, func(m history.Mark) bool {
		return m.Kind == kind && after.Seq < m.At.Seq && m.At.Before(before)
	})
}
