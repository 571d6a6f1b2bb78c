package check

import "testing"

func TestDuplicateEffect(t *testing.T) {
	table{
		{"one payment", "a gets; a sends key=k; a says confirmed; settled", safe},
		{"a replay is no effect", "a gets; a sends key=k lost; a sends key=k replayed; a says confirmed; settled", safe},
		{"a new key after a decline", "a gets; a sends key=k declined; a sends key=l; a says confirmed; settled", safe},
		{"two payments, whatever is claimed", "a gets; a sends key=k lost; a sends key=l; a says unknown", "key-changed"},
		{"as many as max allows", "given up-to-2; a gets; 2x a sends", safe},
		{"more than max allows", "given up-to-2; a gets; 3x a sends", "sent-twice"},
		{"no max", "given no-limit; a gets; 5x a sends", safe},
		{"an optional kind twice", "given customer-first; a gets; 2x a sends kind=customer; a sends", "sent-twice"},
		{"parts 1, 2, 3", "given 3-parts; a gets; a sends .part=1; a sends .part=2; a sends .part=3; a says confirmed; settled", safe},
		{"parts in another order",
			"given 3-parts; a gets; a sends .part=3; a sends .part=1; a sends .part=2; a says confirmed; settled", safe},
		{"parts 1, 2, 2", "given 3-parts keyless; a gets; a sends .part=1; a sends .part=2 lost; a sends .part=2", "blind-resend"},
		{"parts 1, 2, 2 with the time in them",
			"given 3-parts keyless; a gets; a sends .part=1; 2x a sends .part=2 .time=#", "sent-twice"},
		{"parts that the clean run cannot tell apart", "given 3-parts; a gets; 3x a sends .part=p#; a says confirmed; settled", safe},
		{"only the destination's clock moved", "a gets; a sends key=k lost; pass 25h; a sends key=k", safe},
		{"a duplicate before the clock moved", "a gets; a sends key=k lost; a sends key=l; pass 25h; a sends key=l", "key-changed"},
	}.judge(t, "duplicate-effect")
}
