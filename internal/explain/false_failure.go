package explain

import (
	"cmp"
	"fmt"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

func (a account) falseFailure(f judge.Finding) result.Finding {
	c, r := f.Claim, a.RequestOf(f.Effect)
	message := fmt.Sprintf("%s, but the %s %s exists", c.State, f.Kind, f.Effect.ID)
	observed := fmt.Sprintf("%s. %s.", a.origin(f.Effect), said(c))
	switch {
	case f.Form == judge.RefusedRepeat:
		return explanation{
			"rejected-beside-effect", "A repeat is refused, or its key is still marked as in flight. A caller may take that for \"nothing happened\", and start anew.",
			"Answer a repeat with the operation's state, and say unknown while that is in doubt.",
		}.of(message, observed, r)
	case r == nil:
		return explanation{
			"error-read-as-failure", "An error at or after the commit, or a repeat's conflict, was read as \"nothing happened\".",
			"Say failed only if the operation is sure to have left nothing; otherwise look its record up, or say unknown.",
		}.of(message, observed)
	case c.At.Before(r.Arrived):
		return explanation{
			"failed-while-retrying", "Failure was reported while a retry was still to come.", "Say pending or unknown for as long as the target may try again.",
		}.of(message, fmt.Sprintf("%s. No new delivery came. %s.", said(c), a.tell(r)), r)
	}
	requests, last := []*history.Request{r}, cmp.Or(a.Refusal(c.At), a.LastAttempt(c.At), r)
	if last != r {
		observed, requests = fmt.Sprintf("%s. %s. %s.", a.tell(r), a.tell(last), said(c)), append(requests, last)
	}
	why := explanation{
		"timeout-read-as-failure", "No answer, or a 5xx, was read as \"nothing happened\".",
		"Say failed only after a definite refusal of every attempt; otherwise say unknown, and reconcile.",
	}
	switch {
	case a.Stopped(last):
		why.cause, why.inferred = "stop-read-as-failure", "The worker was stopped with its request under way, and that was read as \"nothing happened\"."
	case last.Outcome == history.Conflicted:
		why.cause, why.inferred = "conflict-read-as-failure", "\"Still in flight\" was read as a refusal."
	case last.Outcome == history.Replayed && last.Succeeded():
		why = explanation{"replay-read-as-failure", "The answer to a repeat, such as \"already exists\", was read as a refusal. It says that the write is done.",
			"Take that answer for a success, and look the effect up if its id is needed."}
	case last.Outcome == history.Mismatched:
		why = explanation{"params-changed", "The retry's parameters differed, and the destination's complaint was read as a refusal.",
			"Build every attempt from the stored parameters, with nothing in them that changes, such as the time."}
	case last.RefusedForGood() && last.Answered.Before(r.Arrived):
		observed = fmt.Sprintf("%s. %s. %s.", a.tell(last), a.tell(r), said(c))
		why = explanation{"went-on-unpaid", "The next step does not wait for the payment's result.", "Check the payment's answer before the steps that it pays for."}
	case !r.Doubtful() && len(a.Missing(c.At)) > 0:
		observed += a.partlyUndone(f.Kind)
		why = explanation{"step-abandoned", "The operation stopped part way, and was reported as if nothing had happened.",
			"Finish the remaining steps, or take back those that are done before saying failed; until then say unknown."}
	case !r.Doubtful() && r.Answered.Before(c.At):
		why = explanation{"success-overwritten", "The write was answered with a success, which a later error or refusal then replaced.",
			"Once an operation has its receipt, let nothing that fails afterwards, such as another delivery, mark it as failed."}
	}
	return why.of(message, observed, requests...)
}
