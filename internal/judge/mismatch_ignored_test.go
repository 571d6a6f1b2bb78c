package judge_test

import "testing"

func TestMismatchIgnored(t *testing.T) {
	table{
		{"confirmed", "a gets; a sends; a says confirmed; b gets changed; b says confirmed", "params-not-compared"},
		{"rejected", "a gets; a sends; a says confirmed; b gets changed; b says rejected; status confirmed; settled", safe},
		{"accepted for later", "a gets; a sends; a says confirmed; b gets changed; b says pending; status confirmed; settled", "change-dropped (warning)"},
		{"accepted, and refused in the status", "a gets; a sends; a says confirmed; b gets changed; b says pending; status rejected; status confirmed; settled", safe},
		{"accepted, and sent", "a gets; a sends; a says confirmed; b gets changed; b says pending; b sends changed; settled", other},
		{"the same parameters again", "a gets; a sends; a says confirmed; b gets; b says confirmed; settled", safe},
		{"inferred",
			"a gets; a sends; a says confirmed; b gets changed; b says confirmed inferred; status confirmed", "params-not-compared"},
		{"inferred, and refused in the status",
			"a gets; a sends; a says confirmed; b gets changed; b says confirmed inferred; status rejected", safe},
		{"stated, and refused in the status",
			"a gets; a sends; a says confirmed; b gets changed; b says confirmed; status rejected", "params-not-compared"},
		{"a refusal after another delivery",
			"a gets; a sends; a says confirmed; b gets changed; b says confirmed inferred; a gets; status rejected", "params-not-compared"},
	}.judge(t, "mismatch-ignored")
}
