package attribute

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// Bearing is what the model, the contract and the config say of a difference.
type Bearing int

// The bearings, from the lightest.
const (
	Allowed Bearing = iota
	Noted
	// Open means that nothing says whether it is harm.
	Open
	Harmful
)

// weigh sets the bearing of an effect's differences from one clean effect, and leaves out those that are not about it.
func (a *Account) weigh(e *history.Effect, clean int, differences []Difference) (weighed []Difference) {
	if len(differences) == 0 {
		return nil
	}
	r := a.RequestOf(e)
	earlier, sent := a.deliveredBefore(r.Arrived), content.Unfolded(r.Params)
	for _, d := range differences {
		if _, shared := sent[d.Field]; shared && e.Params != nil && len(earlier) > 0 {
			continue // what stands outside a batch's elements may be about any of its operations
		}
		if a.hadNoID(r, d) {
			continue // the lack of that effect is judged by itself
		}
		d.clean = clean
		d.AmongOthers = len(earlier) > 0 && !a.changedOnRetry(e, d.Field) && !holdsAnothers(earlier, a.Set.Effects[clean].Endpoint, d)
		d.Bearing = a.bearing(e, d)
		weighed = append(weighed, d)
	}
	return weighed
}

func (a *Account) bearing(e *history.Effect, d Difference) Bearing {
	setting := &a.H.Setting
	facts := setting.Contract(a.RequestOf(e).Destination).FactsOf(e.Kind)
	// Of two names that cover a field, the longer wins.
	covering := func(listed []string) int {
		return max(content.Covering(listed, d.Field), content.Covering(listed, d.Name()))
	}
	stated := covering(setting.Matters[e.Kind]) - covering(setting.Ignore[e.Kind])
	known := content.Covering(facts.Matters, d.Field) - content.Covering(facts.Notes, d.Field)
	// A balance and a cart that was never emptied look the same, and so do a set and a list whose order counts.
	// After a refusal, a target may mean to send something else, such as a second card.
	ambiguous := d.AmongOthers || d.Way == Reordered || (!d.Follows && a.refusedBefore(e))
	// A bare number may be a quantity, unless it is in a note: there it is the next order's id.
	counts := d.AmongOthers && !d.Follows && (content.Renumbered(d.Want, d.Got) || (known < 0 && content.Renumbered("#"+d.Want, "#"+d.Got)))
	switch {
	case stated > 0:
		return Harmful
	case stated < 0 || ((d.Way == Reworded || counts) && known <= 0):
		return Allowed
	case !ambiguous && (d.Follows || known > 0):
		return Harmful
	case known < 0:
		return Noted
	}
	return Open
}

// refusedBefore reports whether the target knew that an earlier attempt at an effect's write had been refused for good.
func (a *Account) refusedBefore(e *history.Effect) bool {
	own := a.RequestOf(e)
	return slices.ContainsFunc(a.refusals, func(r *history.Request) bool { return r.SameWrite(own) && r.Answered.Before(own.Arrived) })
}

// hadNoID reports whether a request leaves out the id of a kind that the operation had not made, such as an optional one that was declined.
func (a *Account) hadNoID(r *history.Request, d Difference) bool {
	ofKind := func(kind string) bool { return d.Want == content.IDOf(kind) }
	return d.Way == Dropped && slices.ContainsFunc(a.Expect, func(e history.Expectation) bool { return ofKind(e.Kind) }) &&
		!slices.ContainsFunc(a.H.Effects, func(e history.Effect) bool {
			return ofKind(e.Kind) && e.At.Before(r.Arrived) && !a.isAnothers(&e)
		})
}

// deliveredBefore returns the other operations, and the other revision, that the target had been given by a moment.
func (a *Account) deliveredBefore(at history.Moment) []*Account {
	return keep(a.trial.accounts, func(other *Account) bool { return other != a && other.DeliveredBetween(history.Moment{}, at) })
}

// changedOnRetry reports whether an earlier attempt at the same write had another value in a field.
func (a *Account) changedOnRetry(e *history.Effect, field string) bool {
	own := a.RequestOf(e)
	return e.Params == nil && slices.ContainsFunc(a.H.Requests[:own.N-1], func(r history.Request) bool {
		sameSender := r.Delivery != 0 && slices.ContainsFunc(a.Deliveries, func(d history.Delivery) bool { return d.N == r.Delivery })
		return sameSender && r.Class == history.Write && r.SameWrite(own) && !r.Succeeded() &&
			content.Unfolded(r.Params)[field] != content.Unfolded(own.Params)[field]
	})
}

// holdsAnothers reports whether a field that follows the operation has another operation's value in place of its own.
func holdsAnothers(others []*Account, endpoint history.Endpoint, d Difference) bool {
	if d.Lacks == "" {
		return false
	}
	return strings.Contains(d.Got, anothers) || slices.ContainsFunc(others, func(other *Account) bool {
		if slices.Contains(other.values.In(d.Got), d.Lacks) {
			return true
		}
		return other.Set != nil && slices.ContainsFunc(other.Set.Effects, func(e history.CleanEffect) bool {
			return e.Endpoint == endpoint && !strings.HasPrefix(d.Lacks, "$") &&
				slices.ContainsFunc(e.Follows, func(f history.Field) bool { return f.Name == d.Field && content.HasNumbers(f, d.Got) })
		})
	})
}
