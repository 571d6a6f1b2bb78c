package judge_test

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestDuplicateCause(t *testing.T) {
	table{
		{"a changed delivery", "a gets; a sends key=k; a says confirmed; b gets changed; b sends key=l", "changed-params-sent"},
		{"the client's own resend", "given keyless; a gets; a sends reused fault=close lost; a sends at-once", "resent-by-client"},
		{"Go's resend on a slow machine",
			"given keyless; a gets; a sends ignored=k agent=Go-http-client/1.1 reused fault=reset lost; a sends ignored=k", "resent-by-client"},
		{"a resend after a pause is the target's", "given keyless; a gets; a sends reused fault=close lost; a sends", "blind-resend"},
		{"so is one after a new connection died", "given keyless; a gets; a sends fault=close lost; a sends at-once", "blind-resend"},
		{"the webhook and the delivery", "a gets; a sends held; b hooked; b sends; b acks; release", "webhook-raced"},
		{"one event twice",
			"given mail-on-webhook; a gets; a sends; a says confirmed; a hooked; a sends kind=mail; a acks; a hooked; a sends kind=mail; a acks", "webhook-repeated"},
		{"off the first page",
			"given clock; a gets; a sends key=k lost; crowded; pass 25h; a looks; a sends key=k", "first-page-trusted"},
		{"a lagging look-up", "a gets; a sends key=k lost; a looks stale; a sends key=l", "lookup-trusted-too-early"},
		{"a look-up before a late commit", "a gets; a sends key=k late; a looks; a sends key=l; release", "lookup-trusted-too-early"},
		{"a look-up that saw the effect is not to blame", "a gets; a sends key=k lost; a looks; a sends key=l", "key-changed"},
		{"an expired key", "given clock; a gets; a sends key=k lost; pass 25h; a sends key=k", "key-expired"},
		{"a key that has ended", "given forever; a gets; a sends key=k; a says unknown; b gets; b sends key=k", "key-forgotten"},
		{"a key that is not read", "given keyless; a gets; a sends ignored=k lost; a sends ignored=k", "key-ignored"},
		{"a lease taken over", "given keyless; a gets; a sends held; a paused; pass 1h; b gets; b sends; release", "taken-over"},
		{"two workers at once", "given keyless; a gets; a sends held; b gets; b sends; release", "check-then-act"},
		{"a worker after one that was killed",
			"given keyless; a gets; a sends held; a killed; b gets; b sends; release lost", "died-before-recording"},
		{"two workers at once, while a third is killed",
			"given keyless; a gets; a sends held; c killed; b gets; b sends; release", "check-then-act"},
		{"a new key after a 500", "a gets; a sends key=k status=500; a sends key=l", "new-key-after-error"},
		{"a new key after a 429", "a gets; a sends key=k lost; a sends key=k throttled; a sends key=l", "new-key-after-error"},
		{"twice without a fault", "a gets; a sends key=k; a sends key=l", "sent-twice"},
		{"a key for each process", "a gets; a sends key=k lost; a says unknown; b gets; b sends key=l", "key-changed"},
		{"a redelivery after success, under a new key", "a gets; a sends key=k; a says confirmed; b gets; b sends key=l", "not-remembered"},
		{"a job that ran again after its success", "a gets; a says pending; a sends key=k; recovered; b sends key=l", "job-ran-twice"},
		{"a job that ran again while it waited", "a gets; a says pending; a sends key=k held fault=hang; a sends key=l; release", "job-ran-twice"},
		{"a job that ran again in doubt", "a gets; a says pending; a sends key=k lost; a sends key=l", "key-changed"},
		{"a record that lapsed", "given forever clock; a gets; a sends key=k; a says confirmed; pass 25h; b gets; b sends key=l", "record-lapsed"},
		{"a new key when the old one has expired", "given clock; a gets; a sends key=k lost; a says unknown; pass 25h; b gets; b sends key=l", "record-lapsed"},
		{"a new key later, when the old one would do", "given clock; a gets; a sends key=k lost; a says unknown; pass 1h; b gets; b sends key=l", "key-changed"},
		{"twice in one batch", "clean a sends batch=1 each; a gets; a sends batch=1,1 each", "twice-in-batch"},
		{"no key where one is read", "a gets; a sends lost; a sends", "no-key"},
		{"a success forgotten", "given keyless; a gets; a sends; a says confirmed; a gets; a sends", "not-remembered"},
	}.judge(t, "duplicate-effect")
}

func TestNoKeyIsAdvisedOnARouteThatReadsNone(t *testing.T) {
	for _, key := range []string{"", " ignored=k"} {
		h := story.Tell("a gets; a sends lost" + key + "; a sends" + key)
		h.Setting.Contracts[0].Keyless = []string{h.Requests[0].Route}
		findings := explain.Conclude(h).Findings
		if len(findings) == 0 {
			t.Error("the duplicate is not found")
		}
		for _, f := range findings {
			if strings.Contains(f.Mend, "Idempotency-Key") {
				t.Errorf("%s: %s", f.Cause, f.Mend)
			}
		}
	}
}
