package judge_test

import "testing"

func TestKeyNotHonoured(t *testing.T) {
	table{
		{"where there are no keys", "given keyless; a gets; a sends ignored=k", "key-ignored"},
		{"in the wrong place", "a gets; a sends ignored=k", "key-ignored"},
		{"in the right place too", "a gets; a sends key=k ignored=k", safe},
		{"none is sent", "given keyless; a gets; a sends", safe},
	}.judge(t, "key-not-honoured")
}
