package explain

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

func (a account) duplicateEffect(f judge.Finding) result.Finding {
	made := a.Made(f.Kind, end)
	message := "1 operation, " + count(len(made), f.Kind)
	if f.Form == judge.RepeatedOnFailure {
		message = fmt.Sprintf("1 refusal, and the same %s twice", f.Kind)
	} else if _, extra := a.Split(made); a.HasParts(a.Expectation(f.Kind)) && len(extra) > 1 {
		message += fmt.Sprintf(", of which %d repeat others", len(extra))
	} else if a.HasParts(a.Expectation(f.Kind)) {
		message += ", of which one repeats another"
	}
	if f.Form == judge.ExtraUndone {
		message += "; the extra was undone"
	}
	if f.Effect.Own() {
		return a.extraRow(message, a.ReadingOf(f.Effect))
	}

	first, second := a.RequestOf(f.Original), a.RequestOf(f.Effect)
	if second.N < first.N { // a late request: tell the story in the order of sending
		first, second = second, first
	}
	var why explanation
	why.cause, why.inferred, why.mend = explainDuplicate(a, first, second)
	told := why.of(message, fmt.Sprintf("%s. %s %s and %s.", a.tell(first), a.name(second), a.keyOf(first, second), a.fate(second)), first, second)
	switch {
	case first == second:
		told.Observed, told.Requests = a.tell(first)+".", numbers(first)
		if f.Effect.Recipient == "" {
			told.Observed += " It was a batch with the operation in it more than once."
		}
	case a.effectOf(second).At.Before(a.effectOf(first).At): // tell the commits in their order
		told.Observed = fmt.Sprintf("%s was still in flight. %s %s and %s. %s then %s.",
			a.name(first), a.name(second), a.keyOf(first, second), a.fate(second), a.name(first), a.fate(first))
	}
	told.Observed += a.partlyUndone(f.Kind)
	if len(made) > 0 && !slices.ContainsFunc(made, func(e *history.Effect) bool { return !a.Unpaid(e) }) {
		told.Observed += " None of them was confirmed, so no money moved."
		told.Mend = "If the customer confirms it in the browser, show its client secret in the reply, or set payer: true on the destination: " +
			"the harness then pays one, and only that counts. Otherwise: " + told.Mend
	}
	if tool := a.H.Setting.IdempotentTool; tool != "" {
		told.Observed += fmt.Sprintf(" The tool %q declares idempotentHint, so agents will feel free to repeat it.", tool)
		told.Mend += " Until then, remove idempotentHint."
	}
	return told
}

// partlyUndone tells of an undoing effect that left an effect of a kind standing, if there is one.
func (a account) partlyUndone(kind string) string {
	for _, u := range slices.Backward(a.Undos) {
		if u.Of.Kind == kind && !a.Undone(u.Of, end) {
			return fmt.Sprintf(" The %s %s returns only a part of %s.", u.Kind, u.ID, u.Of.ID)
		}
	}
	return ""
}

func (a account) keyOf(first, second *history.Request) string {
	switch before, after := first.SentKey(), second.SentKey(); {
	case a.H.Setting.Contract(second.Destination).SendOnly:
		return "sent it again"
	case after == "":
		return "came without a key"
	case after != before:
		return "came with another key"
	case a.Expired(first, second):
		return "came with the same key " + duration(second.Arrived.Jumped-first.Arrived.Jumped) + " later"
	}
	return "came with the same key"
}

func (a account) mergedOperations(f judge.Finding) result.Finding {
	other, theirs, last := account{f.Other}, a.RequestOf(f.Effect), a.LastAttempt(end)
	if last != nil && (theirs == nil || (last.Kind != f.Kind && last.Outcome == history.Committed)) {
		last = nil
	}
	observed := fmt.Sprintf("Operation %s has %s. Operation %s has no %s of its own", other.label(a), f.Effect.ID, a.label(other), f.Kind)
	switch {
	case theirs == nil:
		observed += ". " + said(a.LastClaim()) + "."
	case last == nil:
		observed += ": none was sent for it."
	default:
		observed += ": its last attempt " + a.fate(last) + "."
	}
	why := explanation{
		"identity-from-content", "Two operations are taken for one because their parameters are equal, or because they ran at the same time.",
		"Tell operations apart by (tenant, id), in the store, the key and look-ups; never by their content or the time.",
	}
	if a.ID == other.ID {
		why.cause, why.inferred = "tenant-left-out", "The operation's identity or key leaves out the tenant."
	} else if last != nil && last.Key != "" && last.Key == theirs.Key {
		why.cause, why.inferred = "key-collision", "Both got the same key: it is made from the content, the time or a shared counter."
	} else if last == nil && a.Params != other.Params && a.LastReply().State == history.Pending {
		why = explanation{"job-dropped", "The operation was accepted, and its job was removed together with another one's, or taken for a repeat of it.",
			"Acknowledge each job by itself, once its own work is done."}
	}
	return why.of("2 operations, "+count(len(other.Made(f.Kind, end)), f.Kind), observed, theirs, last)
}

// label names the operation so that it differs from another.
func (a account) label(other account) string {
	if a.ID == other.ID {
		return a.ID + " of " + a.Tenant
	}
	return a.ID
}
