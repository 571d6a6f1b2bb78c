package judge_test

import "testing"

func TestLeftUnknown(t *testing.T) {
	table{
		{"the key still lives", "a gets; a sends key=k lost; a says unknown; settled", "left-unknown"},
		{"a list would show it", "given keyless findable; a gets; a sends lost; a says unknown; settled", "left-unknown"},
		{"an empty list would prove nothing", "given keyless findable; a gets; a sends dropped; a says unknown; settled", safe},
		{"the effect came after the last word", "given keyless findable; a gets; a sends late; a looks; a says unknown; release; settled", safe},
		{"no key and no list", "given keyless; a gets; a sends lost; a says unknown; settled", safe},
		{"the key has expired", "a gets; a sends key=k lost; a says unknown; pass 25h; status unknown; settled", safe},
		{"the key only replays a 500",
			"a gets; a sends key=k status=500; a sends key=k replayed status=500; a says unknown; settled", safe},
		{"the key was still in flight", "a gets; a sends key=k late; a sends key=k conflicted; a says unknown; release; settled", safe},
		{"only what costs nothing was sent",
			"clean a sends kind=checkout free; a gets; a sends kind=checkout key=k free; a says unknown; settled", safe},
		{"nothing was sent", "a gets; a says unknown; settled", safe},
		{"it was found out", "a gets; a sends key=k lost; a says unknown; status confirmed; settled", safe},
		{"not before settling", "a gets; a sends key=k lost; a says unknown", safe},
	}.judge(t, "left-unknown")
}
