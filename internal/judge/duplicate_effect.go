package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// duplicateEffect finds more effects than the operation calls for. It is only a warning if the extra ones were undone.
func duplicateEffect(a *account) (findings []result.Finding) {
	for _, expected := range a.expect {
		made := a.made(expected.Kind, end)
		standing := a.standing(expected.Kind, end)
		first, second := a.repeat(made, a.unexplainedByClock)
		if second == nil || expected.Max == 0 { // an effect that should not exist at all is a wrong effect
			continue
		}
		finding := result.Finding{Message: "1 operation, " + count(len(made), expected.Kind)}
		if a.hasParts(expected) {
			finding.Message += ", of which " + a.howManyRepeat(made)
		}
		if kept, extra := a.repeat(standing, a.unexplainedByClock); extra != nil {
			first, second = kept, extra
		} else {
			finding.Severity = result.Warning
			finding.Message += "; the extra was undone"
		}
		if second.N < first.N { // a late request: tell the story in the order of sending
			first, second = second, first
		}
		finding.Observed = fmt.Sprintf("%s. %s %s and %s.", a.tell(first), a.name(second), a.keyOf(first, second), a.fate(second))
		if a.effectOf(second).At.Before(a.effectOf(first).At) { // tell the commits in their order
			finding.Observed = fmt.Sprintf("%s was still in flight. %s %s and %s. %s then %s.",
				a.name(first), a.name(second), a.keyOf(first, second), a.fate(second), a.name(first), a.fate(first))
		}
		finding.Requests = numbers(first, second)
		finding.Cause, finding.Inferred, finding.Mend = explainDuplicate(a, first, second)
		if first == second {
			finding.Observed, finding.Requests = a.tell(first)+". It was a batch with the operation in it more than once.", numbers(first)
		}
		if finding.Severity == "" {
			finding.Observed += a.partlyUndone(expected.Kind)
		}
		if a.neverConfirmed(made) {
			finding.Observed += " None of them was confirmed, so no money moved."
			finding.Mend = "If the customer confirms the intent in the browser, write destination: {like: stripe-v1, payer: true}: " +
				"the harness then pays one, and only that counts. Otherwise: " + finding.Mend
		}
		if tool := a.h.Setting.IdempotentTool; tool != "" {
			finding.Observed += fmt.Sprintf(" The tool %q declares idempotentHint, so agents will feel free to repeat it.", tool)
			finding.Mend += " Until then, remove idempotentHint."
		}
		findings = append(findings, finding)
	}
	return findings
}

func (a *account) howManyRepeat(made []*history.Effect) string {
	if _, extra := a.extra(made); len(extra) > 1 {
		return fmt.Sprintf("%d repeat others", len(extra))
	}
	return "one repeats another"
}

// partlyUndone tells of an undoing effect that left an effect standing, if there is one.
func (a *account) partlyUndone(kind string) string {
	for _, expected := range a.expect {
		if undoing := a.made(expected.Kind, end); expected.Undoes == kind && len(undoing) > expected.Min {
			return fmt.Sprintf(" The %s %s does not cover it, going by its numbers and by what it names.", expected.Kind, undoing[len(undoing)-1].ID)
		}
	}
	return ""
}

// repeat returns the attempts behind the first extra effect that counts, and behind the effect that it repeats.
func (a *account) repeat(effects []*history.Effect, counts func(first, second *history.Request) bool) (first, second *history.Request) {
	due, extra := a.extra(effects)
	for _, e := range extra {
		if len(due) == 0 {
			break
		}
		original := cmp.Or(a.original(e, due), due[len(due)-1])
		first, second = a.h.Request(original.Request), a.h.Request(e.Request)
		if counts(first, second) {
			return first, second
		}
	}
	return nil, nil
}

func (a *account) keyOf(first, second *history.Request) string {
	switch before, after := first.Key+first.IgnoredKey, second.Key+second.IgnoredKey; {
	case a.h.IsMail(second):
		return "sent it again"
	case after == "":
		return "came without a key"
	case after != before:
		return "came with another key"
	case a.expired(first, second):
		return "came with the same key " + duration(second.Arrived.Jumped-first.Arrived.Jumped) + " later"
	}
	return "came with the same key"
}

// expired reports whether a key taken by the first attempt would have been forgotten by the second.
func (a *account) expired(first, second *history.Request) bool {
	life := a.h.Setting.Contract(first.Destination).Retention
	return life > 0 && second.Arrived.Jumped-first.Arrived.Jumped >= life
}

// unexplainedByClock is false where only the destination's clock was moved past a key's life:
// a target that checks the age of its key could not have known.
func (a *account) unexplainedByClock(first, second *history.Request) bool {
	return a.h.Setting.Clock != "" || !a.expired(first, second)
}

func expiryDoubt(a *account) string {
	if !slices.ContainsFunc(a.expect, func(expected history.Expectation) bool {
		_, second := a.repeat(a.standing(expected.Kind, end), func(first, second *history.Request) bool {
			return !a.unexplainedByClock(first, second)
		})
		return second != nil
	}) {
		return ""
	}
	return "The operation was duplicated after its key had expired, but only the destination's clock was moved. " +
		"Add a line under target: \"clock: none\" if it never looks at the time; \"clock: auto\" if it does; " +
		"or \"retry_horizon: ...\" if callers give up before keys expire."
}
