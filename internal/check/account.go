package check

import (
	"slices"
	"strconv"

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
	others  []*account
}

func (a *account) settled() bool { return a.h.FirstMark(history.Settled).Happened() }

func (a *account) expectation(kind string) (history.Expectation, bool) {
	i := slices.IndexFunc(a.h.Setting.Expect, func(e history.Expectation) bool { return e.Kind == kind })
	if i < 0 {
		return history.Expectation{Kind: kind}, false
	}
	return a.h.Setting.Expect[i], true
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

// undone reports whether an effect was taken back whole. An undoing effect that the operation
// itself calls for, as in "pay, then refund", takes nothing away from it.
func (a *account) undone(e *history.Effect, before history.Moment) bool {
	for _, expected := range a.h.Setting.Expect {
		if expected.Undoes != e.Kind {
			continue
		}
		undoing := a.made(expected.Kind, before)
		left, whole := a.amount(e)
		for i, undo := range undoing[min(expected.Min, len(undoing)):] {
			if a.target(undo, e.Kind, i) != e {
				continue
			}
			part, partial := a.amount(undo)
			if left -= part; !whole || !partial || left <= 0 {
				return true
			}
		}
	}
	return false
}

// target returns the effect that the nth undoing effect names or, if it names none, the nth latest before it.
func (a *account) target(undo *history.Effect, kind string, nth int) *history.Effect {
	candidates := a.made(kind, undo.At)
	named := undo.Parent + " " + paramText(a.h.Request(undo.Request).Params)
	for _, e := range candidates {
		if names(named, e) {
			return e
		}
	}
	if undo.Parent != "" || nth >= len(candidates) {
		return nil
	}
	return candidates[len(candidates)-1-nth]
}

func (a *account) amount(e *history.Effect) (float64, bool) {
	amount, err := strconv.ParseFloat(a.h.Request(e.Request).Params["amount"], 64)
	return amount, err == nil
}

// sort splits effects of one kind into those that the operation calls for and the rest.
// Where it calls for several that differ, a second of the same content is extra too: 1, 2, 2 is not 1, 2, 3.
func (a *account) sort(effects []*history.Effect) (due, extra []*history.Effect) {
	for _, e := range effects {
		expected, _ := a.expectation(e.Kind)
		if (expected.Max >= 0 && len(due) >= expected.Max) || (a.hasParts(expected) && a.original(e, due) != nil) {
			extra = append(extra, e)
		} else {
			due = append(due, e)
		}
	}
	return due, extra
}

// hasParts reports whether the effects of a kind are distinct parts, as the clean run's were.
func (a *account) hasParts(expected history.Expectation) bool {
	parts := 0
	for _, w := range a.h.Setting.Writes {
		if w.Kind == expected.Kind {
			parts++
		}
	}
	return parts > 1 && (expected.Max == parts || expected.Max < 0 && expected.Min <= parts)
}

// original returns the effect among earlier ones that e repeats, if any.
func (a *account) original(e *history.Effect, earlier []*history.Effect) *history.Effect {
	for _, other := range earlier {
		if other.N < e.N && sameContent(a.h, a.h.Request(other.Request), a.h.Request(e.Request)) {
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
