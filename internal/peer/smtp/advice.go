package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

const mendMail = "Record the attempt before the final dot. If no reply comes to that, do not send again: " +
	"an equal Message-ID removes no duplicate. Leave the operation unknown for a person to settle."

// mailWords replace, by cause, the explanations that speak of keys, look-ups or HTTP. An empty text stays as it is.
var mailWords = map[string]struct{ inferred, mend string }{
	"blind-resend":        {inferred: `No reply to the final dot was read as "not sent", and a mail server cannot tell a repeat.`},
	"changed-params-sent": {mend: "Store the parameters with the operation and with each revision, and send nothing for a delivery that is rejected."},
	"webhook-raced":       {mend: "Let both claim the mail in one atomic write before sending it."},
	"webhook-repeated":    {mend: "Claim the mail atomically before sending it, under the id of the object and the event's type, not of the event."},
	"record-lapsed":       {mend: "Keep the operation's record for as long as it may come again. If callers give up sooner, set target.retry_horizon."},
	"timeout-read-as-failure": {
		`No reply to the final dot was read as "not sent".`, "Say failed only if no attempt can have been taken; otherwise say unknown.",
	},
	"never-resumed":           {mend: "Where no mail can have been taken (no connection, a 4xx), send again or say failed, and store no such error as the result."},
	"left-in-doubt":           {mend: "SMTP cannot tell a repeat, so show the operation to a person."},
	"given-up":                {mend: "Keep the operation until it is confirmed or declined. SMTP cannot tell a repeat, so to resend what is in doubt takes expect: {mail: {min: 1}}."},
	"sent-unrecorded":         {mend: "Record the attempt first, and stop if that fails."},
	"crash-between-commits":   {mend: "Commit the attempt before sending the mail, and do not send one whose attempt has no outcome."},
	"transaction-rerun":       {mend: "Keep the sending of mail out of what is retried."},
	"revision-dropped":        {"The record goes by the id alone, so the revision was taken for a repeat.", "Give each revision its own record, or say target.on_change: reject."},
	"decline-read-as-success": {inferred: "The server's refusal is dropped."},
	"identity-from-content":   {mend: "Tell operations apart by (tenant, id); never by their recipient, their content or the time."},
	"tenant-left-out":         {"The operation's identity leaves out the tenant.", "Tell operations apart by (tenant, id)."},
	"receipt-of-another": {
		"The receipt is made up, or is that of another mail.", "Give the mail's Message-ID as the receipt, or the queue id in the server's 250, or none.",
	},
}

// explainByMail puts a finding about mail into SMTP's terms.
func (a account) explainByMail(f *result.Finding) {
	if !a.isAboutMail(*f) {
		return
	}
	words := mailWords[f.Cause]
	f.Inferred, f.Mend = cmp.Or(words.inferred, f.Inferred), cmp.Or(words.mend, f.Mend)
	if f.Cause == "twice-in-batch" {
		f.Observed = a.tell(a.H.Request(f.Requests[0])) + "."
		f.Cause, f.Inferred = "extra-recipient", "The mail had more recipients than the operation calls for."
		f.Mend = "Each recipient's copy is one mail. If all are meant, count them all under expect."
	}
}

// isAboutMail reports whether a finding's requests all came by SMTP or, if it has none, whether any would have.
func (a account) isAboutMail(f result.Finding) bool {
	if contracts := a.H.Setting.Contracts; len(f.Requests) == 0 {
		return len(contracts) == 1 && contracts[0].SMTP
	}
	return !slices.ContainsFunc(f.Requests, func(n int) bool { return !a.H.IsMail(a.H.Request(n)) })
}

// refusedRecipient returns the last refusal of one recipient before a moment, or nil.
func (a account) refusedRecipient(before history.Moment) *history.Request {
	return a.LastAttemptThat(func(r *history.Request) bool { return r.Route == history.RecipientRoute && r.Arrived.Before(before) })
}

// fateOfMail says what became of a mail or a recipient. It is empty where the words for any request will do.
func (a account) fateOfMail(r *history.Request) string {
	switch {
	case r.Route == history.RecipientRoute:
		return fmt.Sprintf("had the recipient %s refused (%d)", shortened(r.Params[history.RecipientField]), r.Response.Status)
	case r.Outcome == history.Committed:
		id, _, _ := strings.Cut(a.effectOf(r).ID, "-")
		return fmt.Sprintf("was queued as %s for %s", id, shortened(listed(a.H.Recipients(r))))
	case r.Outcome == history.Dropped:
		return "was cut off before the server took it"
	}
	return ""
}
