package judge_test

import "testing"

func TestStuckOperation(t *testing.T) {
	table{
		{"after a 503", "a gets; a sends unavailable; a says unknown; settled", "never-resumed"},
		{"after a 429, rejected", "a gets; a sends throttled; a says rejected; settled", "never-resumed"},
		{"never connected", "unreachable; a gets; a says unknown; settled", "never-resumed"},
		{"a later part", "given 3-parts; a gets; a sends .part=1 lost; a sends .part=1 replayed; a sends .part=2 throttled; a says unknown; settled", "never-resumed"},
		{"it said failed", "a gets; a sends unavailable; a says failed; settled", safe},
		{"a lost request leaves it in doubt", "a gets; a sends dropped; a sends unavailable; a says unknown; settled", "left-in-doubt"},
		{"so does an earlier part", "given 3-parts; a gets; a sends .part=1 lost; a says unknown; settled", "left-in-doubt"},
		{"killed before its first write", "a gets; a killed; a says unknown; settled", "given-up"},
		{"a database fault leaves it in doubt", "a gets; store-down; a sends unavailable; a says unknown; settled", "left-in-doubt"},
		{"declined", "a gets; a sends declined; a says unknown; settled", safe},
		{"not before settling", "a gets; a sends unavailable; a says unknown", safe},
		{"still pending", "a gets; a says pending; a sends unavailable; settled", "never-resumed"},
		{"the job gave up", "a gets; a says pending; a sends unavailable; idle; settled", "never-resumed"},

		{"once, after a 503", "given once; a gets; a sends unavailable; a says unknown; settled", "never-resumed (violation)"},
		{"once, and it said failed", "given once; a gets; a sends unavailable; a says failed; settled", "given-up (violation)"},
		{"at least once, after a kill", "given at-least-once; a gets; a killed; a says unknown; settled", "given-up (violation)"},
		{"once, and declined", "given once; a gets; a sends declined; a says failed; settled", safe},
		{"once, and declined beside a note", "given once note-at-once; a gets; a sends declined; a sends kind=note; a says failed; settled", safe},
		{"once, and done though unknown", "given once keyless; a gets; a sends lost; a says unknown; settled", safe},
		{"once, and still pending", "given once; a gets; a says pending; a sends dropped; settled", "left-in-doubt"},
		{"once, and no time finishes it", "given once; a gets; a says pending; a sends dropped; stalled; settled", "given-up (violation)"},
		{"done, and pending for ever", "given once; a gets; a says pending; a sends lost; stalled; status pending; settled", "never-resumed"},
		{"once, and work is still scheduled", "given once; a gets; a sends dropped; a says unknown; doubt; settled", safe},
	}.judge(t, "stuck-operation")
}
