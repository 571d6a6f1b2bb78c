package smtp

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

func init() {
	explain.Advise(explain.Advice{
		Speaks: speaks, Words: words, Fate: fate, WhyResent: whyResent, WhyMissing: whyMissing, Amend: blameRecipients,
		Unkeyed: "Record the attempt before the final dot. If no reply comes to that, do not send again: " +
			"an equal Message-ID removes no duplicate. Leave the operation unknown for a person to settle.",
	})
}

func speaks(c history.Contract) bool { return c.SendOnly && c.Name == fake.SMTP }

// words replace the explanations that speak of keys, look-ups or HTTP.
var words = map[string]explain.Words{
	"blind-resend":        {Inferred: `No reply to the final dot was read as "not sent", and a mail server cannot tell a repeat.`},
	"changed-params-sent": {Mend: "Store the parameters with the operation and with each revision, and send nothing for a delivery that is rejected."},
	"webhook-raced":       {Mend: "Let both claim the mail in one atomic write before sending it."},
	"webhook-repeated":    {Mend: "Claim the mail atomically before sending it, under the id of the object and the event's type, not of the event."},
	"record-lapsed":       {Mend: "Keep the operation's record for as long as it may come again. If callers give up sooner, set target.retry_horizon."},
	"timeout-read-as-failure": {
		Inferred: `No reply to the final dot was read as "not sent".`, Mend: "Say failed only if no attempt can have been taken; otherwise say unknown.",
	},
	"never-resumed":           {Mend: "Where no mail can have been taken (no connection, a 4xx), send again or say failed, and store no such error as the result."},
	"left-in-doubt":           {Mend: "SMTP cannot tell a repeat, so show the operation to a person."},
	"given-up":                {Mend: "Keep the operation until it is confirmed or declined. SMTP cannot tell a repeat, so to resend what is in doubt takes expect: {mail: {min: 1}}."},
	"sent-unrecorded":         {Mend: "Record the attempt first, and stop if that fails."},
	"crash-between-commits":   {Mend: "Commit the attempt before sending the mail, and do not send one whose attempt has no outcome."},
	"transaction-rerun":       {Mend: "Keep the sending of mail out of what is retried."},
	"revision-dropped":        {Inferred: "The record goes by the id alone, so the revision was taken for a repeat.", Mend: "Give each revision its own record, or say target.on_change: reject."},
	"decline-read-as-success": {Inferred: "The server's refusal is dropped."},
	"identity-from-content":   {Mend: "Tell operations apart by (tenant, id); never by their recipient, their content or the time."},
	"tenant-left-out":         {Inferred: "The operation's identity leaves out the tenant.", Mend: "Tell operations apart by (tenant, id)."},
	"receipt-of-another": {
		Inferred: "The receipt is made up, or is that of another mail.", Mend: "Give the mail's Message-ID as the receipt, or the queue id in the server's 250, or none.",
	},
}

// refusedRecipient returns the last refusal of one recipient before a moment, or nil.
func refusedRecipient(a *attribute.Account, before history.Moment) *history.Request {
	return a.LastAttemptThat(func(r *history.Request) bool { return r.Route == fake.RecipientRoute && r.Arrived.Before(before) })
}

func whyResent(a *attribute.Account, first, second *history.Request) (why explain.Explanation) {
	switch {
	case first.Fault == string(CutBeforeQuit):
		return explain.Because("quit-error-read-as-failure", "The server had taken the mail. The error from QUIT, which came after that, was read as \"not sent\".",
			"Store the mail as sent once its final dot has the 250, and ignore an error from QUIT.")
	case first.Route == fake.MailRoute && first.Succeeded() && refusedRecipient(a, second.Arrived) != nil:
		return explain.Because("resent-to-all", "One recipient was refused, and the mail went again to those who had it.",
			"Store the outcome for each recipient, and send again only to those who were refused.")
	}
	return why
}

func whyMissing(f judge.Finding) (why explain.Explanation, refused *history.Request) {
	if refused = refusedRecipient(f.Of, f.At); refused == nil || refused.Kind != f.Kind {
		return why, nil
	}
	return explain.Because("refused-recipient-ignored", "The mail was taken for the others, and that was read as success for all.",
		"Check the reply to each recipient, since a mail library raises no error while one of them is taken. Send again only to those who were refused."), refused
}

// blameRecipients tells of one mail whose copies are too many.
func blameRecipients(f judge.Finding, told *result.Finding) {
	if f.Rule == judge.DuplicateEffect && f.Effect.Recipient != "" && f.Effect.Request == f.Original.Request {
		told.Cause, told.Inferred = "extra-recipient", "The mail had more recipients than the operation calls for."
		told.Mend = "Each recipient's copy is one mail. If all are meant, count them all under expect."
	}
}

func fate(h *history.History, r *history.Request, made history.Effect) string {
	switch {
	case r.Route == fake.RecipientRoute:
		return fmt.Sprintf("had the recipient %s refused (%d)", r.Params[history.RecipientField], r.Response.Status)
	case r.Outcome == history.Committed:
		id, _, _ := strings.Cut(made.ID, "-")
		return fmt.Sprintf("was queued as %s for %s", id, explain.Listed(h.Recipients(r)))
	case r.Outcome == history.Dropped:
		return "was cut off before the server took it"
	}
	return ""
}
