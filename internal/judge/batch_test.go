package judge_test

import "testing"

const twoInABatch = "clean a sends batch=1 each; add; a gets; b gets op=2; "

func TestARefusedEntryIsNoSuccess(t *testing.T) {
	table{
		{"its operation is confirmed", twoInABatch + "a sends batch=1,2 each refused-entry=2; a says confirmed; b says confirmed", "refused-entry-ignored"},
		{"only the other operation is", twoInABatch + "a sends batch=1,2 each refused-entry=2; a says confirmed; b says unknown", safe},
		{"it is sent again", twoInABatch + "a sends batch=1,2 each refused-entry=2; a sends batch=2 each; a says confirmed; b says confirmed", safe},
	}.judge(t, "false-success")
}

func TestResendingAWholeBatchDuplicates(t *testing.T) {
	table{
		{"all go again", twoInABatch + "a sends batch=1,2 each refused-entry=2; a sends batch=1,2 each", "batch-resent"},
		{"only the refused one does", twoInABatch + "a sends batch=1,2 each refused-entry=2; a sends batch=2 each", safe},
	}.judge(t, "duplicate-effect")
}

func TestEntriesThatKeepTheirKeysMayBeRegrouped(t *testing.T) {
	const regroups = "clean a sends .n=%; a gets; a sends key=j~k .n=1 dropped; a sends key=k~l .n=2"
	table{{"some keys are kept", regroups, safe}, {"none is", "a gets; a sends key=j~k dropped; a sends key=l~m", "key-changed"}}.judge(t, "key-changed")
	table{{"some keys are kept", regroups, safe}}.judge(t, "params-changed")
}
