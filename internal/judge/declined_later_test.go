package judge_test

import "testing"

func TestAWriteThatIsAcceptedAndThenFails(t *testing.T) {
	const accepted = "given keyless; a gets; a sends declined later; a says confirmed; a hooked type=failed; "
	table{
		{"and its operation with it", accepted + "a acks; status failed; settled", safe},
		{"and is sent again", accepted + "a acks; a sends; status confirmed; settled", safe},
		{"with no status to read", accepted + "a acks; settled", safe},
		{"while the news is turned away", accepted + "a acks status=500; status confirmed; settled", "?webhook:webhook:failed"},
		{"and stays confirmed", accepted + "a acks; status confirmed; settled", "failure-event-ignored"},
		{"and stays confirmed under a promise", "given at-most-once; " + accepted + "a acks; status confirmed; settled", "failure-event-ignored"},
	}.judge(t, "false-success")
}
