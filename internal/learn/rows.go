package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// ownKinds returns what the clean runs showed of each kind that the target makes in its own store.
func (l *Lesson) ownKinds() []history.OwnKind {
	kinds := slices.Clone(l.first[0].h.Setting.Own)
	for i := range kinds {
		own := &kinds[i]
		for _, run := range l.runs() {
			own.AfterWebhook = max(own.AfterWebhook, run.rowsAfterWebhook(own.Kind))
			own.ListsOthers = own.ListsOthers || run.listsFor(history.OtherID, own.Kind)
			own.ListsOtherTenants = own.ListsOtherTenants || run.listsFor(history.OtherTenant, own.Kind)
		}
	}
	return kinds
}

func (run *cleanRun) rows(kind string) int { return run.h.LastReading(1, kind).Count }

// rowsAfterWebhook counts the rows that no reading showed before the first webhook was sent.
func (run *cleanRun) rowsAfterWebhook(kind string) int {
	if len(run.h.Webhooks) == 0 {
		return 0
	}
	before := 0
	for _, r := range run.h.ReadingsOf(1, kind) {
		if r.Ended.Before(run.h.Webhooks[0].Sent) {
			before = r.Count
		}
	}
	return max(0, run.rows(kind)-before)
}

func (run *cleanRun) listsFor(stranger history.Stranger, kind string) bool {
	return slices.ContainsFunc(run.h.Readings, func(r history.Reading) bool { return r.Stranger == stranger && r.Kind == kind && r.Count > 0 })
}

// ownExpectations returns the bounds of the own kinds that expect leaves out, given the clean runs of one parameter set.
// Whoever lists a kind under effects means it to occur, so each is required as often as it did.
func (l *Lesson) ownExpectations(runs []*cleanRun) []history.Expectation {
	var expect []history.Expectation
	for _, own := range l.first[0].h.Setting.Own {
		if l.states(own.Kind) {
			continue
		}
		var counts []int
		for _, run := range runs {
			counts = append(counts, run.rows(own.Kind))
		}
		e := history.Expectation{Kind: own.Kind, Min: slices.Min(counts), Max: slices.Max(counts)}
		if e.Max == 0 {
			e.Max = l.first[0].rows(own.Kind)
		}
		expect = append(expect, e)
	}
	return expect
}

func (l *Lesson) states(kind string) bool {
	return slices.ContainsFunc(l.stated, func(e history.Expectation) bool { return e.Kind == kind })
}

// assumedOwnKinds lists the own kinds of which several are expected only because the clean run made several.
func (l *Lesson) assumedOwnKinds() []string {
	var kinds []string
	for _, own := range l.own {
		if !l.states(own.Kind) && l.first[0].rows(own.Kind) > 1 {
			kinds = append(kinds, own.Kind)
		}
	}
	return kinds
}

// StoresParams reports whether the target's own rows have the operation's amount or text.
func (l *Lesson) StoresParams() bool {
	return slices.ContainsFunc(l.own, func(own history.OwnKind) bool {
		return !slices.ContainsFunc(l.runs(), func(run *cleanRun) bool { return !shows(run.h.LastReading(1, own.Kind), run.params) })
	})
}

// ownNotes says how the target's own effects are judged.
func (l *Lesson) ownNotes() []string {
	var notes, inferred []string
	for _, own := range l.own {
		if own.AfterWebhook > 0 {
			notes = append(notes, fmt.Sprintf("In the clean run, %s came only after a webhook. That is due after settling, not at a claim.",
				count(own.AfterWebhook, own.Kind)))
		}
		if own.ListsOthers || own.ListsOtherTenants {
			notes = append(notes, tellMixed(own)+" Until then, trials with such operations are inconclusive.")
		}
		if l.stated != nil && !l.states(own.Kind) {
			inferred = append(inferred, fmt.Sprintf("%s: %d", own.Kind, expectationOf(l.Expect, own.Kind).Min))
		}
	}
	if len(inferred) > 0 {
		notes = append(notes, fmt.Sprintf("From the clean run, {%s} is taken to be required too. If that is wrong, list it under expect.", strings.Join(inferred, ", ")))
	}
	return notes
}
