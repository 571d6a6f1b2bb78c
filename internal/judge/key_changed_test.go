package judge_test

import "testing"

func TestKeyChanged(t *testing.T) {
	table{
		{"after a lost request", "a gets; a sends key=k dropped; a sends key=l", "key-changed"},
		{"while the first is in flight", "a gets; a sends key=k held; b gets; b sends key=l; release dropped", "key-changed"},
		{"after a loss and then a 429", "a gets; a sends key=k dropped; a sends key=k throttled; a sends key=l", "key-changed"},
		{"after a 409", "a gets; a sends key=k late; a sends key=k conflicted; a sends key=l", "key-changed"},
		{"the same key", "a gets; a sends key=k lost; a sends key=k replayed", safe},
		{"after a decline", "a gets; a sends key=k declined; a sends key=l", safe},
		{"after a loss and then a decline", "a gets; a sends key=k dropped; a sends key=k declined; a sends key=l", safe},
		{"after a 503 alone", "a gets; a sends key=k unavailable; a sends key=l", safe},
		{"once the old key has expired", "a gets; a sends key=k dropped; pass 25h; a sends key=l", safe},
		{"a key for each write", "given 3-parts; a gets; a sends key=k .part=1 lost; a sends key=l .part=2", safe},
	}.judge(t, "key-changed")
}
