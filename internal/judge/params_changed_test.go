package judge_test

import "testing"

func TestParamsChanged(t *testing.T) {
	table{
		{"under the same key", "clean a sends .time=%; a gets; a sends key=k .time=# unavailable; a sends key=k .time=#", "params-changed"},
		{"after no answer", "given has-notes:payment=retry; a gets; a sends dropped; a sends .retry=1", "params-changed"},
		{"a note differs from the clean run's", "given has-notes:payment=retry; a gets; a sends unavailable; a sends .retry=1", "params-changed"},
		{"the same parameters", "a gets; a sends key=k lost; a sends key=k replayed", safe},
		{"a new key after a decline", "given ignore:payment=card; a gets; a sends key=k .card=1 declined; a sends key=l .card=2", safe},
		{"a changed delivery",
			"a gets; a sends key=k lost; a says unknown; b gets changed; b sends key=k mismatched; b says rejected", safe},
	}.judge(t, "params-changed")
}
