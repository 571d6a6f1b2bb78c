package judge_test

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
		{"a duplicate before the clock moved", "a gets; a sends key=k lost; a sends key=l; pass 25h; a sends key=l", "key-changed"},
		{"no max, and parts that repeat", "given 3-parts no-limit; a gets; 2x a sends .part=1; 2x a sends .part=2; a sends .part=3; a says confirmed", safe},
		{"a counter of requests beside the part's name",
			`given just-2; clean a sends .part=1 .n=#; clean a sends .part=2 .n=#
			a gets; a sends .part=1 .n=# dropped; a sends .part=1 .n=#; a sends .part=2 .n=#; a says confirmed; settled`, "?field:payment:n"},
		{"parts within a text that holds the time",
			`given just-2 keyless; clean a sends .text=$TEXT~1/2~at~%#; clean a sends .text=$TEXT~2/2~at~%#
			a gets; a sends .text=$TEXT~1/2~at~98 lost; a sends .text=$TEXT~1/2~at~99`, "blind-resend"},
		{"a time does not name a part",
			"given just-2; clean 2x a sends .time=%#; a gets; 2x a sends .time=11; a says confirmed; settled", safe},
		{"one instalment twice",
			"given just-2 keyless; clean a sends .amount=$A/4; clean a sends .amount=$A/2; a gets; a sends .amount=$A/4 lost; a sends .amount=$A/4", "blind-resend"},
		{"equal repeats, at least once", "given keyless at-least-once; a gets; a sends lost; a sends .time=#; a says confirmed; settled", "?field:payment:time"},
		{"a repeat with another amount, at least once", "given keyless at-least-once; a gets; a sends lost; a sends .amount=1", "blind-resend"},
		{"equal repeats, once", "given keyless once; a gets; a sends lost; a sends", "blind-resend"},
		{"two operations in one batch",
			"clean a sends batch=1 each; add unrelated; a gets; a says pending; a gets op=2; a sends batch=1,2 each; a says confirmed; settled", safe},
		{"a batch that is rebuilt",
			"clean a sends batch=1 each; add unrelated; a gets; a sends key=k batch=1 each lost; a says unknown; a gets op=2; a sends key=l batch=1,2 each", "key-changed"},
	}.judge(t, "duplicate-effect")
}
