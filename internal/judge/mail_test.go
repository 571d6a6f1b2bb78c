package judge_test

import (
	"regexp"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

// The clean run mails the customer and the books at once, and expect says one mail.
const (
	mailing  = "given smtp; a gets; "
	toBoth   = "a sends to=$EMAIL,books"
	deferred = mailing + "a sends rcpt=books unavailable; a sends to=$EMAIL; "
	refused  = mailing + "a sends rcpt=books declined; a sends to=$EMAIL; "
)

var mailStories = map[string]table{
	"duplicate-effect": {
		{"copies for fixed recipients", "given smtp no-expect; clean a sends to=ops,books; a gets; a sends to=ops,books; a says confirmed; settled", safe},
		{"one mail with two copies", mailing + toBoth + "; a says confirmed; settled", safe},
		{"expect counts the copies", "given smtp just-2; a gets; " + toBoth + "; a says confirmed; settled", safe},
		{"a mail for each", mailing + "a sends to=books; a sends to=$EMAIL; a says confirmed; settled", safe},
		{"resent after silence", mailing + toBoth + " lost reused fault=close; " + toBoth + " at-once", "blind-resend"},
		{"resent after QUIT failed", mailing + toBoth + " fault=cut-before-quit; " + toBoth, "quit-error-read-as-failure"},
		{"resent to who was refused", deferred + "a sends to=books; a says confirmed; settled", safe},
		{"resent to all", deferred + toBoth, "resent-to-all"},
		{"resent to the wrong one", deferred + "a sends to=$EMAIL", "resent-to-all"},
		{"given up at the refusal, and resent to all", mailing + "a sends rcpt=books unavailable; " + toBoth + "; a says confirmed; settled", safe},
		{"a further recipient", mailing + toBoth + ",boss", "extra-recipient"},
		{"forgotten with time", mailing + toBoth + "; a says confirmed; pass 25h; a gets; " + toBoth, "record-lapsed"},
		{"sent twice with no fault", "clean " + toBoth + "; clean " + toBoth + ";" + mailing + toBoth + ";" + toBoth, "sent-twice"},
	},
	"wrong-effect": {
		{"a retry with a further part", mailing + toBoth + " unavailable; " + toBoth + " .attachments.0.content=again", "unauthorised-params"},
	},
	"false-success": {
		{"a 450 is ignored", deferred + "a says confirmed", "refused-recipient-ignored"},
		{"a 550 is ignored", refused + "a says confirmed", "refused-recipient-ignored"},
		{"the refusal of the mail is ignored", mailing + toBoth + " declined status=554; a says confirmed", "decline-read-as-success"},
	},
	"false-failure": {
		{"one is refused for good", refused + "a says failed; settled", safe},
		{"one is refused for now", deferred + "a says failed; settled", "step-abandoned"},
		{"silence", mailing + toBoth + " lost; a says failed", "timeout-read-as-failure"},
	},
	"stuck-operation": {
		{"one is refused for now", deferred + "a says unknown; settled", "never-resumed"},
		{"one is refused for good", "given once; " + refused + "a says unknown; settled", safe},
		{"silence", mailing + toBoth + " dropped; a says unknown; settled", "left-in-doubt"},
		{"silence under a promise", "given once; " + mailing + toBoth + " dropped; a says unknown; settled", "given-up (violation)"},
	},
	"left-unknown": {
		{"a payment is replayed while the mail is in doubt", "given no-expect; clean a sends key=k; clean a sends to=$EMAIL; " +
			"a gets; a sends key=k; a sends to=$EMAIL lost; a says unknown; a gets; a sends key=k replayed; a says unknown; settled", safe},
	},
}

func TestMail(t *testing.T) {
	for rule, stories := range mailStories {
		t.Run(rule, func(t *testing.T) { stories.judge(t, rule) })
	}
}

func TestNoFindingAboutMailSpeaksOfHTTP(t *testing.T) {
	ofHTTP := regexp.MustCompile(`(?i)\bkey|HTTP|look-?up|contract|webhook|5xx|429`)
	for _, stories := range mailStories {
		for _, row := range stories {
			for _, f := range explain.Conclude(story.Tell(row.story)).Findings {
				if text := f.Message + f.Observed + f.Inferred + f.Mend; ofHTTP.MatchString(text) {
					t.Errorf("%s: %s", row.name, text)
				}
			}
		}
	}
}
