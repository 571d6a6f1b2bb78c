package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

func (a account) lostOperation(f judge.Finding) result.Finding {
	const message = "the operation was accepted, and then lost"
	last := a.LastAttempt(end)
	why := explanation{
		"acknowledged-then-lost", "The job left the queue, or lived only in memory, before its work was done.",
		"Store the operation before acknowledging it, and take a job off the queue only with its result.",
	}
	switch f.Form {
	case judge.EffectWithoutRecord:
		return explanation{
			"record-missing", "The record is written only after success, or is deleted on an error.", "Store the operation before its first effect, and never delete it.",
		}.of(fmt.Sprintf("the %s %s exists, but the target has no record of the operation", f.Kind, f.Effect.ID),
			a.origin(f.Effect)+". After settling, the status is absent.", last)
	case judge.PendingWhileIdle:
		if a.FollowsWebhook(a.Expectation(f.Kind), end) {
			why = webhookDropped
		}
		return why.of(message, fmt.Sprintf("%s. After settling it is still pending, its %s is missing, and the idle action says that no work is left.", said(f.Claim), f.Kind), last)
	default:
		return why.of(message, said(f.Claim)+". After settling, the status is absent.", last)
	}
}

func (a account) stateRegressed(f judge.Finding) result.Finding {
	why := explanation{
		"overwritten-by-repeat", "A later delivery, or a slower worker, stored its own state over the final one.",
		"Let a state only move forward: update it with a condition, so that nothing replaces confirmed.",
	}
	if slices.ContainsFunc(a.H.Webhooks, func(w history.Webhook) bool { return f.Earlier.At.Before(w.Ended) }) {
		why.cause, why.inferred = "older-event-won", "An event's state was copied over a later one. Providers send events late, twice and out of order."
		if a.DeliveredBetween(f.Earlier.At, end) {
			why.inferred += " Or a later delivery stored its own state."
		}
	}
	between := "Nothing was undone or revised"
	if refusal := a.RefusedAsDone(); refusal != nil && len(a.Undos) > 0 {
		undo := a.Undos[len(a.Undos)-1]
		between = fmt.Sprintf("%s was refused because another attempt had made it, and the %s %s then took the %s back", refusal.Route, undo.Kind, undo.ID, undo.Of.Kind)
		why = explanation{
			"loser-undoes", "The worker that lost a race took the refusal for a failure, and undid what the winner had finished.",
			"Read the refusal, or look the object up, before you undo anything. If the write is done already, that is a success.",
		}
	}
	return why.of(fmt.Sprintf("the status went from confirmed to %s", f.Claim.State),
		fmt.Sprintf("%s. %s. %s, after settling.", said(f.Earlier), between, said(f.Claim)), a.LastAttempt(end))
}

func (a account) webhookFailed(f judge.Finding) result.Finding {
	return explanation{
		"handler-crashes", "The handler fails on this type of event whatever the circumstances, so its work is never done.",
		"Fix the handler; the worker's log may show the error. Answer 2xx to a type of event that you do not need.",
	}.of(Listed(f.Names)+" is never handled", a.tellEvents(f.Names))
}

func (a account) tellEvents(types []string) string {
	sent := slices.DeleteFunc(slices.Clone(a.H.Webhooks), func(w history.Webhook) bool { return !slices.Contains(types, w.Type) })
	answer := "no answer"
	if status := sent[len(sent)-1].Status; status != 0 {
		answer = fmt.Sprint("a ", status)
	}
	return fmt.Sprintf("The target never acknowledged %s, in this trial or in a clean run. The last of %s got %s.", Listed(types), count(len(sent), "sending"), answer)
}

func (a account) reviewIncomplete(f judge.Finding) result.Finding {
	lacks := slices.Clone(f.Names)
	if i := slices.Index(lacks, judge.ItsParams); i >= 0 {
		lacks[i] = "the amount or the text"
	}
	return explanation{
		"nothing-to-review", "An operator could not tell what was sent, how often, or what came back.",
		"Store the parameters, and each attempt with its error, and show them in the status. " +
			"If they are there under other names, set target.claim.attempts and target.claim.evidence.",
	}.of("the status of an unresolved operation lacks "+strings.Join(lacks, ", "), fmt.Sprintf("Responses were lost and look-ups were down. %s.", said(f.Claim)))
}

func (a account) stuckOperation(f judge.Finding) result.Finding {
	last, setting := a.LastAttempt(end), &a.H.Setting
	if f.Form == judge.PendingForEver {
		return explanation{
			"never-resumed", "Its job has ended, or keeps getting the same answer, and nothing stores an outcome.",
			"Keep the job until the outcome is stored. When it runs out of attempts, say failed or unknown. If a reconciler does that, name it in target.recover.",
		}.of("still pending when every timer has run out", fmt.Sprintf("Time was moved on until nothing more happened. After that: %s.", said(f.Claim)), last)
	}
	why := explanation{
		"never-resumed", "The operation is marked as started, or its error is stored, so that a later delivery does not finish it.",
		"If the error proves that nothing happened, as a refused connection or a 429 does, send again or say failed. Do not store such an error as the result.",
	}
	observed := "Nothing was sent"
	if last != nil {
		observed = a.tell(last)
	}
	if _, isOwn := a.OwnKind(f.Kind); isOwn {
		observed = "The last reading showed " + tellRows(a.H.LastReading(a.N, f.Kind))
		why.mend = "Mark the operation in the row's own transaction, or free its key when the work is given up."
	}
	observed += fmt.Sprintf(". After settling: %s.", said(f.Claim))
	switch knowable := a.couldKnow(); {
	case last == nil && !knowable && len(a.H.Setting.Own) == 0:
		why = explanation{"given-up", "The work was lost or blocked before its first write, and nothing took it up again.",
			"Accept an operation only once its job is stored, and use a lock that ends with its holder or has a lease."}
	case f.Severity == result.Warning && !knowable:
		why = explanation{"left-in-doubt", "The target could not tell whether a write was made, and neither found out nor went on.",
			"If the destination takes idempotency keys, send it again with its key. If it has a lookup, use that. Otherwise show the operation to a person."}
	case !knowable || f.Claim.State == history.Failed:
		why = explanation{"given-up", "The target stopped trying, or lost the work with its worker, and nothing took it up again.",
			"Keep the operation until it is confirmed or declined, and resend it under its key."}
	}
	if f.Severity == result.Violation {
		observed += fmt.Sprintf(" The promise is %s.", setting.Promise)
		if a.H.Marked(history.Watched) && !a.H.Marked(history.Skipped) {
			why.mend += " If a retry was still scheduled, set target.idle or raise timeouts.watch."
		}
		why.mend += " If it may stay unfinished, say promise: at-most-once."
	}
	return why.of("left unfinished, with "+a.share(f.Kind, end), observed, last)
}

// couldKnow reports whether the target could know, of every write, whether it was made.
func (a account) couldKnow() bool {
	attempts := a.Attempts
	if a.MayBeFaulted {
		for _, other := range a.Others {
			attempts = slices.Concat(attempts, other.Attempts)
		}
	}
	last := a.LastAttempts(end)
	return !a.H.Interrupted() && !slices.ContainsFunc(attempts, func(r *history.Request) bool {
		cleared := slices.Contains(a.Attempts, r) && slices.ContainsFunc(last, func(l *history.Request) bool { return l.SameWrite(r) && l.Succeeded() })
		return !cleared && !r.Refused && !r.Succeeded() && !r.PartlyRefused()
	})
}

func (a account) leftUnknown(f judge.Finding) result.Finding {
	last := f.Attempts[0]
	way := "While the key lives, send the same request with the same key: it is safe, and gets the answer."
	if f.Form == judge.CouldLookUp {
		way = fmt.Sprintf("Look the %s up: %s has a list that does not lag.", last.Kind, last.Destination)
	}
	return explanation{"left-unknown", "It leaves to a person what the target could settle.", way}.of(
		"the operation stayed unknown, though there was a safe way to find out", fmt.Sprintf("%s. After settling: %s.", a.tell(last), said(f.Claim)), last)
}
