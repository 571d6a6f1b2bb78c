package attribute

import (
	"maps"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
)

// How many fresh clean runs must repeat a value before a difference from it counts. Clean runs agree by chance far more
// easily on an order, or on a field with few values such as a shard's number.
const (
	confirmations            = 2
	confirmationsAgainstLuck = 8
)

// Differences returns how an effect differs from the closest one of the clean run, the gravest first.
// It has only what fresh clean runs have confirmed.
func (a *Account) Differences(e *history.Effect) []Difference {
	if e.Own() {
		return a.overwritten(e)
	}
	if runs, _ := a.confirmations(); len(runs) > 0 {
		return a.suspects(e, runs)
	}
	return nil
}

// Unconfirmed returns a difference that no clean run could confirm or clear, with its effect and why the run failed.
func (a *Account) Unconfirmed() (e *history.Effect, d Difference, failure string) {
	runs, failure := a.confirmations()
	for _, e := range a.Effects {
		if suspects := a.suspects(e, nil); len(runs) == 0 && len(suspects) > 0 && suspects[0].Bearing >= Open && !a.Undone(e, End) {
			return e, suspects[0], failure
		}
	}
	return nil, d, ""
}

// UnknownSets returns the parameters that a trial delivered and that have no clean run in its setting.
func UnknownSets(h *history.History) (unknown []history.Params) {
	for _, a := range Share(h, LatestFirst) {
		if a.Set == nil && !slices.Contains(unknown, a.Params) {
			unknown = append(unknown, a.Params)
		}
	}
	return unknown
}

// Wanted returns the next clean run that a trial needs before it can be judged: the operation to deliver, and the
// Confirmation to fill in. The caller adds that to the setting, and asks again.
func Wanted(h *history.History) (op history.Operation, c history.Confirmation, found bool) {
	for _, a := range Share(h, LatestFirst) {
		if jumped, wanted := a.wantsCleanRun(); wanted {
			return history.Operation{N: a.N, ID: a.ID, Tenant: a.Tenant, Params: a.Params},
				history.Confirmation{Operation: a.N, Changed: a.Revision, Jumped: jumped}, true
		}
	}
	return op, c, false
}

func (a *Account) wantsCleanRun() (jumped float64, wanted bool) {
	runs, failure := a.confirmations()
	if failure != "" {
		return 0, false
	}
	madeAfter := func(jumped float64) int {
		return len(keep(runs, func(run history.Confirmation) bool { return run.Jumped == jumped }))
	}
	for _, e := range a.Effects {
		for _, d := range a.suspects(e, runs) {
			if madeAfter(0) < a.confirmationsFor(e, d) {
				return 0, true
			}
			if jumped = e.At.Jumped; d.Bearing < Harmful && madeAfter(jumped) == 0 {
				return jumped, true
			}
		}
	}
	return 0, len(runs) == 0 && a.kindsMayDependOnID()
}

// atOnce reports whether an effect's write goes out beside others.
func (a *Account) atOnce(e *history.Effect) bool {
	write := a.RequestOf(e).Write
	return write > 0 && len(a.H.Setting.Writes[write-1].Beside) > 0
}

func (a *Account) confirmationsFor(e *history.Effect, d Difference) int {
	if a.atOnce(e) || d.Way == Reordered || a.trial.unsteady[column{a.H.EndpointOf(e), content.Column(d.Field)}].FewValues {
		return confirmationsAgainstLuck
	}
	return confirmations
}

// confirmations returns the clean runs that were made for the operation, and why one could not be.
func (a *Account) confirmations() (runs []history.Confirmation, failure string) {
	for _, c := range a.H.Setting.Confirmations {
		switch {
		case c.Operation != a.N || c.Changed != a.Revision:
		case c.Error != "":
			failure = c.Error
		default:
			runs = append(runs, c)
		}
	}
	return runs, failure
}

// suspects returns an effect's differences from the closest clean effect, without those that some runs explain.
func (a *Account) suspects(e *history.Effect, runs []history.Confirmation) []Difference {
	c := a.compare(e)
	if known, found := c.suspects[len(runs)]; found {
		return known
	}
	var closest []Difference
	for i, differences := range c.differences {
		differences = keep(differences, func(d Difference) bool {
			return d.Bearing != Allowed && !a.sentBeforeAnyFault(e, d) &&
				!slices.ContainsFunc(runs, func(run history.Confirmation) bool { return a.explains(e, run, d) })
		})
		if i == 0 || closer(differences, closest) < 0 {
			closest = differences
		}
		if len(closest) == 0 {
			break
		}
	}
	slices.SortStableFunc(closest, func(x, y Difference) int { return int(y.Bearing - x.Bearing) })
	c.suspects[len(runs)] = closest
	return closest
}

// rerun pairs an effect of a fresh clean run with one of the learned run.
type rerun struct {
	fresh *history.ConfirmedEffect
	clean int
}

// explains reports whether a fresh clean run differs from the learned one in the same field.
// A run on a later day shows which fields hold the date. It does not excuse one in which a change is known to be harm.
func (a *Account) explains(e *history.Effect, run history.Confirmation, d Difference) bool {
	if run.Jumped != 0 && d.Bearing == Harmful {
		return false
	}
	c := a.compare(e)
	// Writes that go out at once trade a counter's values, so a change in any of them shows that the field is unsteady.
	return a.lacks(c, run, d.clean, d) || (a.atOnce(e) && slices.ContainsFunc(a.Parts(e.Kind), func(part int) bool {
		return a.Set.Effects[part].Endpoint == a.Set.Effects[d.clean].Endpoint && a.lacks(c, run, part, d)
	}))
}

// lacks reports whether no effect of a fresh run repeats what one learned effect has in the field of a difference.
func (a *Account) lacks(c *comparison, run history.Confirmation, part int, d Difference) bool {
	clean := &a.Set.Effects[part]
	for i, e := range run.Effects {
		if e.Endpoint != clean.Endpoint {
			continue
		}
		pair := rerun{&run.Effects[i], part}
		if _, known := c.reruns[pair]; !known {
			c.reruns[pair] = a.trial.differ(clean, e.Content)
		}
		if !slices.ContainsFunc(c.reruns[pair], func(own Difference) bool {
			return own.Field == d.Field && (own.Way != Reworded || d.Way == Reworded) && (own.Way != Changed || own.Follows || d.Way != Dropped)
		}) {
			return false
		}
	}
	return true
}

// sentBeforeAnyFault reports whether a field was as it is in an effect before anything had gone wrong.
// Up to there a trial is a clean run too, with the trial's own id.
func (a *Account) sentBeforeAnyFault(e *history.Effect, d Difference) bool {
	own := a.RequestOf(e)
	if !a.trial.cleanUntil.Before(own.Arrived) {
		return true
	}
	field := func(r *history.Request) map[string]string {
		params := maps.Clone(content.Unfolded(r.Params))
		maps.DeleteFunc(params, func(name, _ string) bool { return !content.Covers(d.Field, name) })
		return params
	}
	for _, r := range a.Attempts {
		if a.trial.cleanUntil.Before(r.Arrived) {
			break
		}
		if e.Params == nil && r.SameWrite(own) && maps.Equal(field(r), field(own)) {
			return true
		}
	}
	return false
}

// kindsMayDependOnID reports whether the verdict may rest on a kind that the clean runs happened to make, or not to.
// A target may pick a share of its operations for a further write.
func (a *Account) kindsMayDependOnID() bool {
	unexplained := slices.ContainsFunc(a.Unplanned, func(u Unplanned) bool { return u.Refusal == nil && !u.Allowed })
	neverTried := slices.ContainsFunc(a.Missing(End), func(missing history.Expectation) bool {
		return !missing.Stated && !slices.ContainsFunc(a.Attempts, func(r *history.Request) bool { return r.Kind == missing.Kind })
	})
	saidDone := slices.ContainsFunc(a.Claims, func(c history.Claim) bool { return c.State == history.Confirmed })
	shouldBeDone := a.Settled() && (saidDone || a.H.Setting.Promise.MustFinish() || len(a.Others) > 0)
	return unexplained || (neverTried && shouldBeDone && slices.ContainsFunc(a.Effects, func(e *history.Effect) bool { return !e.Own() }))
}

// allowForID goes by the clean runs that had the operation's own id. A kind that they made is allowed, and one that
// they left out is optional. What the config states stays as it is.
func (a *Account) allowForID() {
	runs, _ := a.confirmations()
	for _, run := range keep(runs, func(run history.Confirmation) bool { return run.Jumped == 0 }) {
		made := map[string]int{}
		for _, e := range run.Effects {
			made[e.Kind]++
		}
		for _, kind := range slices.Sorted(maps.Keys(made)) {
			if _, expected := a.Expect.Of(kind); !expected {
				a.Expect = append(a.Expect, history.Expectation{Kind: kind, Max: made[kind]})
			}
		}
		for i, expected := range a.Expect {
			if !expected.Stated {
				a.Expect[i].Min = min(expected.Min, made[expected.Kind])
			}
		}
	}
}
