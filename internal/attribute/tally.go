package attribute

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// tally holds the effects that an operation calls for and has so far.
type tally struct {
	*Account
	count map[string]int
	// holders has the effect that stands for each part, by the part's index in the clean set.
	holders map[int]*history.Effect
}

func (a *Account) newTally() *tally {
	return &tally{Account: a, count: map[string]int{}, holders: map[int]*history.Effect{}}
}

// take counts an effect if the operation has room for it, and reports whether it had. Where it calls for just
// the parts that the clean run made, there is no room for a second of one part: 1, 2, 2 is not 1, 2, 3.
func (t *tally) take(e *history.Effect) bool {
	expected := t.Expectation(e.Kind)
	if expected.Max >= 0 && t.count[e.Kind] >= expected.Max {
		return false
	}
	if t.HasParts(expected) && !t.assign(e, map[int]bool{}) {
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

// Parts returns the indexes of the clean set's effects of a kind.
func (a *Account) Parts(kind string) (parts []int) {
	for i := 0; a.Set != nil && i < len(a.Set.Effects); i++ {
		if a.Set.Effects[i].Kind == kind {
			parts = append(parts, i)
		}
	}
	return parts
}

// HasAmount reports whether the clean run's effects of a kind hold a number that follows the operation.
func (a *Account) HasAmount(kind string) bool {
	return slices.ContainsFunc(a.Parts(kind), func(part int) bool { return slices.ContainsFunc(a.Set.Effects[part].Follows, history.Field.HasNumbers) })
}

// HasParts reports whether the operation calls for several effects of a kind, and no more than the clean run made.
func (a *Account) HasParts(expected history.Expectation) bool {
	return expected.Max > 1 && expected.Max == len(a.Parts(expected.Kind))
}

// Done counts the effects that stand towards a kind's minimum before a moment. Where the clean run's parts
// make up the minimum, each counts once. Without a reading that could show a lack of rows, none is lacking.
func (a *Account) Done(expected history.Expectation, before history.Moment) int {
	if _, isOwn := a.OwnKind(expected.Kind); isOwn {
		switch reading, found := a.ReadingAt(expected.Kind, before); {
		case !found:
			return expected.Min
		case a.ShowsOnlyOriginal(reading):
			return 0
		}
	}
	standing, parts := a.Standing(expected.Kind, before), len(a.Parts(expected.Kind))
	if expected.Min < 2 || expected.Min > parts {
		return len(standing)
	}
	return len(a.held(standing, parts))
}

// held returns the effect that stands for each part.
func (a *Account) held(effects []*history.Effect, parts int) map[int]*history.Effect {
	t := a.newTally()
	for _, e := range effects {
		if len(t.holders) < parts {
			t.assign(e, map[int]bool{})
		}
	}
	return t.holders
}

// FollowsWebhook reports whether all that is missing of a kind is what the clean run only did on a webhook.
// The target cannot have done that by the time it replies.
func (a *Account) FollowsWebhook(expected history.Expectation, at history.Moment) bool {
	own, _ := a.OwnKind(expected.Kind)
	later := keep(a.Parts(expected.Kind), func(part int) bool { return a.Set.Effects[part].AfterWebhook })
	return expected.Min-a.Done(expected, at) <= own.AfterWebhook+len(later)
}

// LacksOnlySideNotices reports whether what is missing of a kind at a moment is a notice beside another required effect.
// The parts of one message, and the copies of one mail, are not beside each other.
func (a *Account) LacksOnlySideNotices(kind string, at history.Moment) bool {
	if a.Role(kind) != history.Notice {
		return false
	}
	if slices.ContainsFunc(a.Expect, func(e history.Expectation) bool {
		return e.Kind != kind && e.Min > 0 && len(a.Standing(e.Kind, at)) > 0
	}) {
		return true
	}
	parts := a.Parts(kind)
	holders := a.held(a.Standing(kind, at), len(parts))
	sameMessage := func(x, y *history.CleanEffect) bool {
		matters := a.H.Setting.Contract(x.Destination).FactsOf(kind).Matters
		return x.Request == y.Request || (x.Endpoint == y.Endpoint && !slices.ContainsFunc(content.FieldNames(x.Params, y.Params), func(name string) bool {
			isAmount := slices.ContainsFunc(x.Follows, func(f history.Field) bool { return f.Name == name && f.HasNumbers() })
			return !isAmount && content.Covering(matters, name) > 0 && x.Params[name] != y.Params[name]
		}))
	}
	return len(holders) > 0 && !slices.ContainsFunc(parts, func(lacked int) bool {
		return holders[lacked] == nil && slices.ContainsFunc(parts, func(part int) bool {
			return holders[part] != nil && sameMessage(&a.Set.Effects[lacked], &a.Set.Effects[part])
		})
	})
}

// Original returns the effect among earlier ones that e repeats, if any.
func (a *Account) Original(e *history.Effect, earlier []*history.Effect) *history.Effect {
	parts := a.compare(e).parts
	for _, other := range earlier {
		theirs := a.compare(other).parts
		samePart := len(parts) == 0 || slices.ContainsFunc(parts, func(part int) bool { return slices.Contains(theirs, part) })
		if other.N < e.N && samePart && a.H.EndpointOf(other) == a.H.EndpointOf(e) {
			return other
		}
	}
	return nil
}

// Split sorts effects into those that the operation calls for and the rest. It leaves out the repeats that its promise allows.
func (a *Account) Split(effects []*history.Effect) (due, extra []*history.Effect) {
	t := a.newTally()
	for _, e := range effects {
		if t.take(e) {
			due = append(due, e)
		} else if !a.MayRepeat() || a.Original(e, due) == nil || a.IsWrong(e) {
			extra = append(extra, e)
		}
	}
	return due, extra
}

// IsWrong reports whether an effect has a difference that is known to be harm.
func (a *Account) IsWrong(e *history.Effect) bool {
	return slices.ContainsFunc(a.Differences(e), func(d Difference) bool { return d.Bearing == Harmful })
}

// MayRepeat reports whether repeats of equal content are allowed.
func (a *Account) MayRepeat() bool {
	return a.H.Setting.Promise == history.AtLeastOnce || a.revisedBack()
}
