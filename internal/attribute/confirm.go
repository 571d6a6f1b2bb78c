package check

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// How many fresh clean runs are made before a difference is a violation. A field with few values,
// such as a shard's number, is repeated by chance far more easily.
const (
	confirmations             = 2
	confirmationsForFewValues = 8
)

// CleanRunWanted names a clean run that a trial needs before it can be judged.
type CleanRunWanted struct {
	// Operation has the id and the parameters to deliver.
	Operation history.Operation
	// Changed is set when those are the changed parameters of the trial's operation.
	Changed bool
	// expect tells which free effects count.
	expect []history.Expectation
}

// UnknownSets returns the parameters that a trial delivered and that have no clean run in its setting.
func UnknownSets(h *history.History) []history.Params {
	var unknown []history.Params
	for _, a := range attribute(h) {
		if a.set == nil && !slices.Contains(unknown, a.Params) {
			unknown = append(unknown, a.Params)
		}
	}
	return unknown
}

// Unconfirmed returns the next clean run that must repeat an expected value before a trial's difference from it counts.
// The caller adds that run's Confirmation to the setting, and asks again.
func Unconfirmed(h *history.History) (wanted CleanRunWanted, found bool) {
	for _, a := range attribute(h) {
		runs, failure := a.confirmations()
		if failure != "" {
			continue
		}
		unconfirmed := func(e *history.Effect) bool {
			d := a.suspect(e, runs)
			return d != nil && (len(runs) < confirmations || (d.want.FewValues && len(runs) < confirmationsForFewValues))
		}
		if slices.ContainsFunc(a.effects, unconfirmed) || (len(runs) == 0 && a.kindsMayDependOnID()) {
			return CleanRunWanted{history.Operation{N: a.N, ID: a.ID, Tenant: a.Tenant, Params: a.Params}, a.revision, a.expect}, true
		}
	}
	return CleanRunWanted{}, false
}

// Confirmation returns what a trial stores of the run, given its history or why it failed.
func (w CleanRunWanted) Confirmation(h *history.History, failure error) history.Confirmation {
	c := history.Confirmation{Operation: w.Operation.N, Changed: w.Changed}
	if failure != nil {
		c.Error = failure.Error()
		return c
	}
	run := readCleanRun(h)
	run.setAside(w.expect)
	for _, s := range run.effects {
		c.Effects = append(c.Effects, history.ConfirmedEffect{Endpoint: s.Endpoint, Params: s.params})
	}
	for _, e := range h.Effects {
		if e.Own() && !e.Gone.Happened() {
			c.Effects = append(c.Effects, history.ConfirmedEffect{Endpoint: history.Endpoint{Kind: e.Kind}})
		}
	}
	return c
}

// confirmations returns the clean runs that were made for the operation, and why one could not be.
func (a *account) confirmations() (runs []history.Confirmation, failure string) {
	for _, c := range a.h.Setting.Confirmations {
		switch {
		case c.Operation != a.N || c.Changed != a.revision:
		case c.Error != "":
			failure = c.Error
		default:
			runs = append(runs, c)
		}
	}
	return runs, failure
}

// wrong returns how an effect differs from what fresh clean runs have repeated, or nil.
func (a *account) wrong(e *history.Effect) *difference {
	runs, _ := a.confirmations()
	if len(runs) == 0 {
		return nil
	}
	return a.suspect(e, runs)
}

// suspect returns an effect's difference from the closest clean effect, if it differs from every one
// in something that all the given runs repeat. Otherwise it returns nil.
func (a *account) suspect(e *history.Effect, runs []history.Confirmation) *difference {
	endpoint := a.h.EndpointOf(e)
	stands := func(d difference) bool {
		return !a.variesByItself(e, d) && !slices.ContainsFunc(runs, func(run history.Confirmation) bool { return !repeatedIn(run, endpoint, d) })
	}
	var closest *difference
	for _, differences := range a.compare(e).differences {
		i := slices.IndexFunc(differences, stands)
		if i < 0 {
			return nil
		}
		if closest == nil {
			closest = &differences[i]
		}
	}
	return closest
}

func repeatedIn(run history.Confirmation, endpoint history.Endpoint, d difference) bool {
	return slices.ContainsFunc(run.Effects, func(e history.ConfirmedEffect) bool {
		return e.Endpoint == endpoint && meets(d.want, e.Params[d.want.Name]) != d.surplus
	})
}

// variesByItself reports whether the field was as it is in the effect before anything had gone wrong.
// Up to there a trial is a clean run too, with the trial's own id.
func (a *account) variesByItself(e *history.Effect, d difference) bool {
	own := a.h.Request(e.Request)
	for _, r := range a.attempts {
		if a.cleanUntil.Before(r.Arrived) {
			break
		}
		if r == own || (e.Params == nil && sameWrite(r, own) && mask(r.Params[d.want.Name], a.values) == d.got) {
			return true
		}
	}
	return false
}

// confirmationDoubt tells of a difference that no clean run could confirm or clear.
func (a *account) confirmationDoubt() string {
	runs, failure := a.confirmations()
	if len(runs) > 0 {
		return ""
	}
	for _, e := range a.effects {
		if d := a.suspect(e, nil); d != nil && !a.undone(e, end) {
			return fmt.Sprintf("The %s of %s differs from the clean run's, and no fresh clean run could show whether it varies by itself. %s",
				d.want.Name, e.ID, failure)
		}
	}
	return ""
}
