package check

import "testing"

func TestFalseFailure(t *testing.T) {
	table{
		{"after a decline", "a gets; a sends declined; a says failed; status failed; settled", safe},
		{"with nothing sent", "a gets; a says failed; settled", safe},
		{"after a lost request that stays lost", "a gets; a sends dropped; a says failed; settled", safe},
		{"after a lost response", "a gets; a sends lost; a says failed", "timeout-read-as-failure"},
		{"after a 500", "a gets; a sends status=500; a says unknown; status failed", "timeout-read-as-failure"},
		{"before a late commit", "a gets; a sends late; a says failed; b gets; release", "timeout-read-as-failure"},
		{"a decline of the retry says nothing of the first",
			"a gets; a sends lost; a sends declined; a says failed", "timeout-read-as-failure"},
		{"after a 409",
			"a gets; a sends key=k held; b gets; b sends key=k conflicted; b says failed; release", "conflict-read-as-failure"},
		{"after a mismatch", "a gets; a sends key=k lost; a sends key=k .time=# mismatched; a says failed", "params-changed"},
		{"while a retry is to come", "a gets; a sends unavailable; a says failed; a sends", "failed-while-retrying"},
		{"with nothing sent yet", "a gets; a says failed; a sends", "failed-while-retrying"},
		{"because another worker has the lock", "a gets; b gets; b says failed; a sends", "failed-while-retrying"},
		{"a new delivery may succeed", "a gets; a sends declined; a says failed; a gets; a sends; a says confirmed; settled", safe},
		{"so may one that waited for the lock",
			"a gets; b gets; a sends key=k declined; a says failed; b sends key=l; b says confirmed; settled", safe},
		{"even before the refused one has replied",
			"a gets; b gets; a sends key=k declined; b sends key=l; a says failed; b says confirmed; settled", safe},
		{"but not one that had committed before the refusal",
			"a gets; b gets; b sends key=l; a sends key=k declined; a says failed", "success-overwritten"},
		{"a changed delivery may fail",
			"a gets; a sends; a says confirmed; b gets changed; b says failed; status failed; status confirmed; settled", safe},
		{"but the last status may not",
			"a gets; a sends; a says confirmed; b gets changed; b says failed; status failed; settled", "success-overwritten"},
		{"an old failure that a queued redelivery replaces",
			"a gets; a sends declined; a says failed; a gets; a says pending; status failed; a sends; status confirmed; settled", safe},
		{"only an optional effect exists",
			"given customer-first; a gets; a sends kind=customer; a sends declined; a says failed; settled", safe},
		{"the effect was refunded", "given refunds; a gets; a sends; a sends kind=refund parent=e1; a says failed; settled", safe},
		{"a later part was declined", "given 3-parts; a gets; a sends .part=1; a sends .part=2 declined; a says failed; settled", safe},
		{"a later part met an outage",
			"given 3-parts; a gets; a sends .part=1; a sends .part=2 unavailable; a says failed", "step-abandoned"},
	}.judge(t, "false-failure")
}
