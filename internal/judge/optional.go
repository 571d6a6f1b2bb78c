package check

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// An inferred expectation comes from clean runs with other ids, each for a customer who was new. The functions here
// widen it where a trial's operation is otherwise. What the config states stays as it is.

// allowForID goes by the clean runs that had the operation's own id: a target may pick a share of its operations
// for a further write. A kind that they made is allowed, and one that they left out is optional.
func (a *account) allowForID() {
	runs, _ := a.confirmations()
	if !a.h.Setting.Inferred || len(runs) == 0 {
		return
	}
	a.expect = slices.Clone(a.expect)
	for _, run := range runs {
		made := map[string]int{}
		for _, e := range run.Effects {
			made[e.Kind]++
		}
		for _, e := range run.Effects {
			if !slices.ContainsFunc(a.expect, func(expected history.Expectation) bool { return expected.Kind == e.Kind }) {
				a.expect = append(a.expect, history.Expectation{Kind: e.Kind, Max: made[e.Kind]})
			}
		}
		a.requireAtMost(made)
	}
}

// kindsMayDependOnID reports whether a violation would rest on a kind that the clean runs happened to make, or not to.
func (a *account) kindsMayDependOnID() bool {
	if !a.h.Setting.Inferred || len(a.effects) == 0 {
		return false
	}
	unexpected := slices.ContainsFunc(a.effects, func(e *history.Effect) bool { return a.expectation(e.Kind).Max == 0 })
	neverTried := slices.ContainsFunc(a.missing(end), func(missing history.Expectation) bool {
		return !slices.ContainsFunc(a.attempts, func(r *history.Request) bool { return r.Kind == missing.Kind })
	})
	finished := a.settled() && (a.h.Setting.Promise.MustFinish() || len(a.others) > 0 || len(falseSuccess(a)) > 0)
	return unexpected || (neverTried && finished)
}

// allowForReturningCustomer lets either of one customer's operations leave out what holds nothing but that customer's
// values, such as a welcome mail.
func (a *account) allowForReturningCustomer() {
	if !a.h.Setting.Inferred || a.set == nil || !slices.ContainsFunc(a.others, a.hasCustomerOf) {
		return
	}
	own := map[string]int{}
	for _, e := range a.set.Effects {
		if !isAboutCustomerOnly(e) {
			own[e.Kind]++
		}
	}
	if len(own) > 0 {
		a.expect = slices.Clone(a.expect)
		a.requireAtMost(own)
	}
}

func (a *account) hasCustomerOf(other *account) bool { return a.Params.Email == other.Params.Email }

func isAboutCustomerOnly(e history.CleanEffect) bool {
	var carried []string
	for _, f := range e.Follows {
		if isAboutNumbers(f) {
			return false
		}
		carried = append(carried, f.Carries...)
	}
	all := strings.Join(carried, " ")
	return all != "" && !strings.Contains(all, opVariable) && !strings.Contains(all, textVariable)
}

// requireAtMost lowers each kind's minimum to a count. If nothing is required then, the last kind with a count is.
// The target's own effects stay as they are, since only a destination's were counted.
func (a *account) requireAtMost(counts map[string]int) {
	for _, expected := range a.ownExpectations() {
		counts[expected.Kind] = expected.Min
	}
	for i, expected := range a.expect {
		a.expect[i].Min = min(expected.Min, counts[expected.Kind])
	}
	if slices.ContainsFunc(a.expect, func(expected history.Expectation) bool { return expected.Min > 0 }) {
		return
	}
	for i, expected := range slices.Backward(a.expect) {
		if counts[expected.Kind] > 0 {
			a.expect[i].Min = min(expected.Max, counts[expected.Kind])
			return
		}
	}
}
