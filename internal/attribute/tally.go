package check

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// tally holds the effects that an operation calls for and has so far.
type tally struct {
	*account
	count map[string]int
	// holders has the effect that stands for each part, by the part's index in the clean set.
	holders map[int]*history.Effect
}

func (a *account) newTally() *tally {
	return &tally{account: a, count: map[string]int{}, holders: map[int]*history.Effect{}}
}

// take counts an effect if the operation has room for it, and reports whether it had. Where it calls for just
// the parts that the clean run made, there is no room for a second of one part: 1, 2, 2 is not 1, 2, 3.
func (t *tally) take(e *history.Effect) bool {
	expected := t.expectation(e.Kind)
	if expected.Max >= 0 && t.count[e.Kind] >= expected.Max {
		return false
	}
	if t.hasParts(expected) && !t.assign(e, map[int]bool{}) {
		return false
	}
	t.count[e.Kind]++
	return true
}

// assign finds a part for an effect. An earlier effect that could as well be another part makes way.
func (t *tally) assign(e *history.Effect, tried map[int]bool) bool {
	parts := t.compare(e).parts
	if free := slices.IndexFunc(parts, func(part int) bool { return t.holders[part] == nil }); free >= 0 {
		t.holders[parts[free]] = e
		return true
	}
	for _, part := range parts {
		if tried[part] {
			continue
		}
		tried[part] = true
		if t.assign(t.holders[part], tried) {
			t.holders[part] = e
			return true
		}
	}
	return false
}

// parts returns the indexes of the clean set's effects of a kind.
func (a *account) parts(kind string) []int {
	if a.set == nil {
		return nil
	}
	var parts []int
	for i, e := range a.set.Effects {
		if e.Kind == kind {
			parts = append(parts, i)
		}
	}
	return parts
}

// hasParts reports whether the operation calls for several effects of a kind, and no more than the clean run made.
func (a *account) hasParts(expected history.Expectation) bool {
	return expected.Max > 1 && expected.Max == len(a.parts(expected.Kind))
}

// split sorts effects of one kind into those that the operation calls for and the rest.
func (a *account) split(effects []*history.Effect) (due, extra []*history.Effect) {
	t := a.newTally()
	for _, e := range effects {
		if t.take(e) {
			due = append(due, e)
		} else {
			extra = append(extra, e)
		}
	}
	return due, extra
}

// done counts the effects that stand towards a kind's minimum before a moment. Where the clean run's parts
// make up the minimum, each counts once.
func (a *account) done(expected history.Expectation, before history.Moment) int {
	if a.isOwn(expected.Kind) {
		return a.rowsDone(expected, before)
	}
	standing, parts := a.standing(expected.Kind, before), len(a.parts(expected.Kind))
	if expected.Min < 2 || expected.Min > parts {
		return len(standing)
	}
	t := a.newTally()
	for _, e := range standing {
		if len(t.holders) < parts {
			t.assign(e, map[int]bool{})
		}
	}
	return len(t.holders)
}

// original returns the effect among earlier ones that e repeats, if any.
func (a *account) original(e *history.Effect, earlier []*history.Effect) *history.Effect {
	parts := a.compare(e).parts
	for _, other := range earlier {
		theirs := a.compare(other).parts
		samePart := len(parts) == 0 || slices.ContainsFunc(parts, func(part int) bool { return slices.Contains(theirs, part) })
		if other.N < e.N && samePart && a.h.EndpointOf(other) == a.h.EndpointOf(e) {
			return other
		}
	}
	return nil
}

// extra returns the effects that the operation does not call for, without the repeats that its promise allows.
func (a *account) extra(effects []*history.Effect) (due, extra []*history.Effect) {
	due, extra = a.split(effects)
	if a.mayRepeat() {
		extra = slices.DeleteFunc(extra, func(e *history.Effect) bool { return a.original(e, due) != nil && a.wrong(e) == nil })
	}
	return due, extra
}

// mayRepeat reports whether repeats of equal content are allowed.
func (a *account) mayRepeat() bool {
	return a.h.Setting.Promise == history.AtLeastOnce || a.revisedBack()
}
