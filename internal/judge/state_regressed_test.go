package judge_test

import "testing"

func TestStateRegressed(t *testing.T) {
	const done = "a gets; a sends; a says confirmed; status confirmed; "
	table{
		{"it stays confirmed", done + "a hooked; a acks; status confirmed; settled", safe},
		{"an older event", done + "a hooked; a acks; status unknown; settled", "older-event-won"},
		{"a redelivery", done + "b gets; b says unknown; status pending; settled", "overwritten-by-repeat"},
		{"a repeat that is still queued", done + "b gets; b says pending; status pending; settled", safe},
		{"a repeat that left it pending with no work", done + "b gets; b says pending; idle; status pending; settled", "overwritten-by-repeat"},
		{"only for a while", done + "status pending; status confirmed; settled", safe},
		{"not before settling", done + "status pending", safe},
		{"only a reply had confirmed it", "a gets; a sends; a says confirmed; status unknown; settled", safe},
		{"the last status states nothing", done + "status unknown inferred; settled", safe},
		{"news of a failure", done + "a hooked type=payment.failed; a acks; status unknown; settled", safe},
		{"an undo", "given refunds; " + done + "a sends kind=refund parent=e1; status failed; settled", safe},
		{"an undo because the write was done already", "given refunds; " + done + "b gets; b sends invalid; b sends kind=refund parent=e1; status failed; settled", "loser-undoes"},
		{"changed parameters", done + "b gets changed; b says rejected; status unknown; settled", safe},
		{"a record that is gone", done + "status absent; settled", other},
	}.judge(t, "state-regressed")
}
