package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

var webhookDropped = explanation{
	"webhook-dropped", "A webhook was acknowledged, or marked as seen, though its work was not done.",
	"Mark an event as seen only together with its result, and answer 5xx while it cannot be handled, so that it comes again.",
}

func (a account) falseSuccess(f judge.Finding) result.Finding {
	missing, c, at := a.Expectation(f.Kind), f.Claim, f.At
	message := "confirmed, with " + a.share(f.Kind, at)
	if f.Form == judge.FailureIgnored {
		return explanation{
			"failure-event-ignored", "Being accepted is taken for being delivered, and nothing moves the operation on from there.",
			"When a webhook says that the write failed, mark its operation as failed, also after its success.",
		}.of(message, fmt.Sprintf("%s. A webhook told of that, and was acknowledged. After settling: %s.", a.tell(f.Attempts[0]), said(c)), f.Attempts...)
	}
	if _, isOwn := a.OwnKind(f.Kind); isOwn {
		return a.missingRow(message, f)
	}
	why := explanation{
		"confirmed-without-sending", "A record of the operation was taken as proof that it was done.",
		"Say confirmed only with a receipt for every write; until then say pending or unknown.",
	}
	if c.Inferred && c.Text != "" {
		why.mend += ` If its output was meant as a claim, print JSON with a "state", or set target.claim.state.`
	}
	last := cmp.Or(a.Refusal(at), a.LastAttemptThat(func(r *history.Request) bool {
		return r.Kind == f.Kind && r.Arrived.Before(at) && !r.Succeeded() && a.Done(missing, at) == 0
	}), a.LastAttempt(at))
	switch {
	case last != nil:
	case a.H.FirstMark(history.Unreachable).Before(c.At):
		why.cause, why.inferred = "silence-read-as-success", "The error from connecting is dropped, or having tried is taken for having succeeded."
		return why.of(message, said(c)+". No connection could be made, so nothing had been sent.")
	case a.Revision:
		why.inferred = "The record of the original was taken as proof that the revision was done."
		return why.of(message, said(c)+". Nothing had been sent with the revision's parameters.")
	default:
		why.mend += " State must be in DRILL_STATE_DIR or the trial's database, or an earlier trial's shows through."
		return why.of(message, said(c)+". Nothing had been sent.")
	}

	byPayer := slices.ContainsFunc(a.Parts(f.Kind), func(part int) bool { return a.Set.Effects[part].ByPayer })
	advised, shownBy := whyMissing(f)
	batch := a.LastAttemptThat(func(r *history.Request) bool { return r.PartlyRefused() && r.Answered.Before(at) })
	var more string
	switch adopted := a.adopted(c, f.Kind, last); {
	case byPayer && at != end:
		why = explanation{"confirmed-before-paid", "The operation was called done when its session or intent was made. The customer may never pay.",
			"Say pending until a webhook, or a look-up of the session or intent, shows that it is paid."}
	case byPayer && !a.H.Paid(a.N) && last.Succeeded():
		why = explanation{"nothing-to-pay", "No reply or status showed the payer a session or an intent that was still open.",
			"Answer with its URL, id or client secret, in the body or in Location."}
	case a.FollowsWebhook(missing, at):
		why = webhookDropped
	case len(a.Made(f.Kind, at)) > len(a.Standing(f.Kind, at)):
		why = explanation{"confirmed-then-undone", "The effect was taken back, and the operation's state was not.",
			"Take back only an effect that is surely extra; if the operation's own is taken back, stop calling it confirmed."}
	case shownBy != nil:
		last, why = shownBy, advised
	case batch != nil && batch.Kind == f.Kind:
		last, why = batch, explanation{"refused-entry-ignored", "The batch's status was taken for that of every entry, or another entry was sent again.",
			"Read the result of each entry, and send again those that failed."}
	case last.RefusedForGood():
		why.cause, why.inferred = "decline-read-as-success", "The response's status or body is not checked."
	case at.Happened() && at.Before(last.Answered) && !last.Lost:
		why.cause, why.inferred = "confirmed-in-flight", "The operation was called done while its request was still in flight."
	case a.Done(missing, at) > 0 || (last.Outcome == history.Committed && last.Kind != f.Kind):
		why.cause, why.inferred = "step-abandoned", "The operation stopped part way, and was not taken up where it stopped."
	case last.Outcome == history.Replayed || last.Outcome == history.Mismatched:
		why.cause, why.inferred = "replay-read-as-success", "The answer to another use of the key was taken for this operation's."
	case adopted != nil:
		more = fmt.Sprintf(" %s is another operation's %s.", adopted.ID, adopted.Kind)
		why = explanation{"receipt-of-another", "A look-up matches on content, or on an id without its tenant, and took that effect for this operation's.",
			"Send the operation's own reference, tenant and id, with the write, and match on it when looking up."}
	case last.Outcome != history.Committed:
		why.cause, why.inferred = "silence-read-as-success", "Having sent, or tried to, is taken for having succeeded."
	}
	return why.of(message, fmt.Sprintf("%s. %s.%s", a.tell(last), said(c), more), last)
}

// share says how much of a required kind there was at a moment: "2 of 3 messages".
func (a account) share(kind string, at history.Moment) string {
	expected := a.Expectation(kind)
	return fmt.Sprintf("%d of %s", a.Done(expected, at), count(expected.Min, kind))
}

// adopted returns the effect of another operation that a confirmation seems to rest on: the one that its receipt names
// or, without a receipt, one that a look-up since the last attempt could see.
func (a account) adopted(c history.Claim, kind string, last *history.Request) *history.Effect {
	looked := slices.ContainsFunc(a.H.Requests[last.N:], func(r history.Request) bool {
		return r.Outcome == history.Read && r.Kind == kind && r.Arrived.Before(c.At)
	})
	for _, other := range a.Others {
		for _, e := range other.Made(kind, c.At) {
			if content.Names(c.Receipt, e) || (c.Receipt == "" && looked) {
				return e
			}
		}
	}
	return nil
}
