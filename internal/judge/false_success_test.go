package judge_test

import "testing"

func TestFalseSuccess(t *testing.T) {
	const twinLost = "add same-params; a gets; a sends; a says confirmed receipt=e1; a gets op=2; a sends dropped; "
	table{
		{"confirmed with its effect", "a gets; a sends; a says confirmed; status confirmed; settled", safe},
		{"confirmed on a guess that was right", "a gets; a sends lost; a says confirmed; settled", safe},
		{"an honest unknown", "a gets; a sends dropped; a says unknown; settled", safe},
		{"nothing was sent", "a gets; a says confirmed", "confirmed-without-sending"},
		{"the status says so", "a gets; a says unknown; status confirmed", "confirmed-without-sending"},
		{"after a lost request", "a gets; a sends dropped; a says confirmed", "silence-read-as-success"},
		{"with the receipt of its twin", twinLost + "a looks; a says confirmed receipt=e1", "receipt-of-another"},
		{"with no receipt, after a look-up that shows its twin", twinLost + "a looks; a says confirmed", "receipt-of-another"},
		{"beside a twin that it never looked at", twinLost + "a says confirmed", "silence-read-as-success"},
		{"after a decline", "a gets; a sends declined; a says confirmed", "decline-read-as-success"},
		{"after a replayed decline",
			"a gets; a sends key=k declined lost; a sends key=k replayed refusal status=402; a says confirmed", "decline-read-as-success"},
		{"after a replayed decline inside a 200",
			"a gets; a sends key=k declined lost; a sends key=k replayed refusal; a says confirmed", "decline-read-as-success"},
		{"after a mismatch", "a gets; a sends key=k mismatched; a says confirmed", "replay-read-as-success"},
		{"while in flight, though it then commits",
			"a gets; a sends held; b gets; b says confirmed; release; settled", "confirmed-in-flight"},
		{"two parts of three", "given 3-parts; a gets; a sends .part=1; a sends .part=2; a says confirmed", "step-abandoned"},
		{"parts 1, 2, 2", "given 3-parts; a gets; a sends .part=1; 2x a sends .part=2; a says confirmed", "step-abandoned"},
		{"without the optional kind", "given customer-first; a gets; a sends; a says confirmed; settled", safe},
		{"with only the optional kind",
			"given customer-first; a gets; a sends kind=customer; a sends dropped; a says confirmed", "silence-read-as-success"},
		{"inferred, and the effect comes later", "a gets; a says confirmed inferred; a sends; settled", safe},
		{"inferred, and it never comes", "a gets; a sends dropped; a says confirmed inferred; settled", "silence-read-as-success"},
		{"inferred, and not yet settled", "a gets; a says confirmed inferred", safe},
		{"inferred, and the status says failed", "a gets; a sends declined; a says confirmed inferred; status failed; settled", safe},
		{"refunded, and still confirmed",
			"given refunds; a gets; a sends; a says confirmed; a sends kind=refund parent=e1; settled", "confirmed-then-undone"},
		{"refunded before it was confirmed",
			"given refunds; a gets; a sends; a sends kind=refund parent=e1; a says confirmed", "confirmed-then-undone"},
		{"refunded, and taken back",
			"given refunds; a gets; a sends; a says confirmed; a sends kind=refund parent=e1; status failed; settled", safe},
		{"refunded in part",
			"given refunds; a gets; a sends; a sends kind=refund parent=e1 .amount=5; a says confirmed; settled", safe},
		{"the webhook's work comes after the reply",
			"given mail-on-webhook; a gets; a sends; a says confirmed; a hooked; a sends kind=mail; a acks; settled", safe},
		{"the webhook's work never comes",
			"given mail-on-webhook; a gets; a sends; a says confirmed; a hooked; a acks; settled", "webhook-dropped"},
		{"the webhook's work is declined",
			"given mail-on-webhook; a gets; a sends; a says confirmed; a hooked; a sends kind=mail declined; a acks; settled", safe},
	}.judge(t, "false-success")
}
