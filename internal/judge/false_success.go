package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// falseSuccess finds "confirmed" while a required effect is missing.
// A stated claim is judged when it is made. An inferred one is judged after settling, unless the target has
// since stated something else: exit 0 or HTTP 200 may only have meant "taken".
func falseSuccess(a *account) []result.Finding {
	for i, c := range a.claims {
		if c.State != history.Confirmed || a.aboutChange(c) || a.declinedLater(c.At) != nil {
			continue
		}
		var missing []history.Expectation
		at := c.At
		// A status may still be about the original while the revision is under way.
		if !c.Inferred && (!a.revision || !c.IsStatus()) {
			missing = slices.DeleteFunc(a.missing(at), func(e history.Expectation) bool { return a.followsWebhook(e, at) })
		}
		if len(missing) == 0 && a.settled() && a.declinedLater(end) == nil && !a.refusedRevision(c) && !slices.ContainsFunc(a.claims[i+1:], a.retracts) {
			at = end
			missing = slices.DeleteFunc(a.missing(at), func(e history.Expectation) bool {
				return a.followsWebhook(e, at) && a.refusal(at) != nil
			})
		}
		if len(missing) > 0 && a.isOwn(missing[0].Kind) {
			return one(explainMissingRow(a, c, missing[0], at))
		}
		if len(missing) > 0 {
			return one(explainFalseSuccess(a, c, missing[0], at))
		}
	}
	return failureIgnored(a)
}

// refusedRevision reports whether a claim is a status that may be about the original, since the revision was not accepted.
func (a *account) refusedRevision(c history.Claim) bool {
	return a.revision && c.IsStatus() && a.lastReply().State != history.Pending
}

// retracts reports whether a claim takes back an earlier "confirmed".
func (a *account) retracts(c history.Claim) bool {
	return !c.Inferred && !a.aboutChange(c) && c.State != history.Confirmed && c.State != history.Absent
}

// followsWebhook reports whether all that is missing of a kind is what the clean run only did on a webhook.
// The target cannot have done that by the time it replies.
func (a *account) followsWebhook(expected history.Expectation, at history.Moment) bool {
	own, _ := a.ownKind(expected.Kind)
	short := expected.Min - a.done(expected, at) - own.AfterWebhook
	for _, part := range a.parts(expected.Kind) {
		if a.set.Effects[part].AfterWebhook {
			short--
		}
	}
	return short <= 0
}

func explainFalseSuccess(a *account, c history.Claim, missing history.Expectation, at history.Moment) result.Finding {
	done, last := a.done(missing, at), cmp.Or(a.refusal(at), a.lastAttempt(at))
	f := result.Finding{
		Message:  fmt.Sprintf("confirmed, with %d of %s", done, count(missing.Min, missing.Kind)),
		Observed: said(c) + ". Nothing had been sent.",
		Requests: numbers(last),
		Cause:    "confirmed-without-sending", Inferred: "A record of the operation was taken as proof that it was done.",
		Mend: "Say confirmed only with a receipt for every write; until then say pending or unknown.",
	}
	if c.Inferred && c.Text != "" {
		f.Mend += ` If its output was meant as a claim, print JSON with a "state", or set target.claim.state.`
	}
	if last == nil && a.h.FirstMark(history.Unreachable).Before(c.At) {
		f.Observed = said(c) + ". No connection could be made, so nothing had been sent."
		f.Cause, f.Inferred = "silence-read-as-success", "The error from connecting is dropped, or having tried is taken for having succeeded."
		return f
	}
	if last == nil && a.revision {
		f.Observed = said(c) + ". Nothing had been sent with the revision's parameters."
		f.Inferred = "The record of the original was taken as proof that the revision was done."
		return f
	}
	if last == nil {
		f.Mend += " State must be in DRILL_STATE_DIR or the trial's database, or an earlier trial's shows through."
		return f
	}
	f.Observed = fmt.Sprintf("%s. %s.", a.tell(last), said(c))
	switch adopted := a.adopted(c, missing.Kind, last); {
	case a.leftToPayer(missing.Kind) && at != end:
		f.Cause, f.Inferred = "confirmed-before-paid", "The operation was called done when its session or intent was made. The customer may never pay."
		f.Mend = "Say pending until a webhook, or a look-up of the session or intent, shows that it is paid."
	case a.leftToPayer(missing.Kind) && !a.h.Paid(a.N) && succeeded(last):
		f.Cause, f.Inferred = "nothing-to-pay", "No reply or status showed the payer a session or an intent that was still open."
		f.Mend = "Answer with its URL, id or client secret, in the body or in Location. The payer pays an intent only under payer: true."
	case a.followsWebhook(missing, at):
		f.Cause, f.Inferred = "webhook-dropped", "A webhook was acknowledged, or marked as seen, though its work was not done."
		f.Mend = "Mark an event as seen only together with its result, and answer 5xx while it cannot be handled, so that it comes again."
	case len(a.made(missing.Kind, at)) > len(a.standing(missing.Kind, at)):
		f.Cause, f.Inferred = "confirmed-then-undone", "The effect was taken back, and the operation's state was not."
		f.Mend = "Take back only an effect that is surely extra; if the operation's own is taken back, stop calling it confirmed."
	case missing.Kind == history.MailKind && a.refusedRecipient(at) != nil:
		refused := a.refusedRecipient(at)
		f.Observed, f.Requests = fmt.Sprintf("%s. %s.", a.tell(refused), said(c)), numbers(refused)
		f.Cause, f.Inferred = "refused-recipient-ignored", "The mail was taken for the others, and that was read as success for all."
		f.Mend = "Check the reply to each recipient: smtplib returns those that were refused, and raises nothing. Send again only to them."
	case a.refusedBatch(at) != nil && a.refusedBatch(at).Kind == missing.Kind:
		batch := a.refusedBatch(at)
		f.Observed, f.Requests = fmt.Sprintf("%s. %s.", a.tell(batch), said(c)), numbers(batch)
		f.Cause, f.Inferred = "refused-entry-ignored", "The batch's status was taken for that of every entry, or another entry was sent again."
		f.Mend = "Read the result of each entry, and send again those that failed."
	case declined(last):
		f.Cause, f.Inferred = "decline-read-as-success", "The response's status or body is not checked."
	case at.Happened() && at.Before(last.Answered) && !last.Lost:
		f.Cause, f.Inferred = "confirmed-in-flight", "The operation was called done while its request was still in flight."
	case done > 0 || (len(a.required()) > 0 && at == end) || (last.Outcome == history.Committed && last.Kind != missing.Kind):
		f.Cause, f.Inferred = "step-abandoned", "The operation stopped part way, and was not taken up where it stopped."
	case last.Outcome == history.Replayed || last.Outcome == history.Mismatched:
		f.Cause, f.Inferred = "replay-read-as-success", "The answer to another use of the key was taken for this operation's."
	case adopted != nil:
		f.Observed += fmt.Sprintf(" %s is another operation's %s.", adopted.ID, adopted.Kind)
		f.Cause = "receipt-of-another"
		f.Inferred = "A look-up matches on content, or on an id without its tenant, and took that effect for this operation's."
		f.Mend = "Send the operation's own reference, tenant and id, with the write, and match on it when looking up."
	case last.Outcome != history.Committed:
		f.Cause, f.Inferred = "silence-read-as-success", "Having sent, or tried to, is taken for having succeeded."
	}
	return f
}

// adopted returns the effect of another operation that a confirmation seems to rest on: the one that its receipt names
// or, without a receipt, one that a look-up since the last attempt could see.
func (a *account) adopted(c history.Claim, kind string, last *history.Request) *history.Effect {
	looked := slices.ContainsFunc(a.h.Requests[last.N:], func(r history.Request) bool {
		return r.Outcome == history.Read && r.Kind == kind && r.Arrived.Before(c.At)
	})
	for _, other := range a.others {
		for _, e := range other.made(kind, c.At) {
			if names(c.Receipt, e) || (c.Receipt == "" && looked) {
				return e
			}
		}
	}
	return nil
}
