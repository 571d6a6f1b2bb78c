package judge_test

import "testing"

func TestWrongReceipt(t *testing.T) {
	table{
		{"its own", "a gets; a sends; a says confirmed receipt=e1", safe},
		{"within a URL", "a gets; a sends; a says confirmed receipt=https://bank.example/p/e1?x", safe},
		{"another id of the same effect", "a gets; a sends alias=ch_9; a says confirmed receipt=ch_9", safe},
		{"the object that was updated", "a gets; a sends update parent=t7; a says confirmed receipt=t7", safe},
		{"made up", "a gets; a sends; a says confirmed receipt=r5", "receipt-of-another"},
		{"an id that only starts like it", "a gets; a sends; a says confirmed receipt=e12", "receipt-of-another"},
		{"in the status", "a gets; a sends; a says confirmed; status confirmed receipt=r5", "receipt-of-another"},
		{"with an unknown outcome", "a gets; a sends lost; a says unknown receipt=r5", safe},
		{"with no effect at all", "a gets; a says confirmed receipt=r5", other},
		{"another operation's",
			"add unrelated; a gets; a sends; a says confirmed; a gets op=2; a sends; a says confirmed receipt=e1", "receipt-of-another"},
		{"equal operations share one",
			"add same-params; a gets; a sends; a says confirmed receipt=e1; a gets op=2; a sends; a says confirmed receipt=e1", "receipt-of-another"},
		{"equal operations did each other's work",
			"add same-params; a gets; b gets op=2; a sends; b sends; a says confirmed receipt=e2; b says confirmed receipt=e1; settled", safe},
	}.judge(t, "wrong-receipt")
}
