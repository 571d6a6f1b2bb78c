package judge_test

import "testing"

func TestNoBackoff(t *testing.T) {
	table{
		{"two retries at once", "a gets; a sends unavailable; 2x a sends unavailable at-once", "no-backoff"},
		{"with pauses that were skipped", "a gets; a sends unavailable; skip 5s; a sends unavailable at-once; skip 9s; a sends unavailable at-once", safe},
		{"with pauses", "a gets; 5x a sends unavailable", safe},
		{"one retry at once", "a gets; a sends unavailable; a sends at-once", safe},
		{"mostly with pauses", "a gets; a sends unavailable; 2x a sends unavailable at-once; 3x a sends unavailable", safe},
		{"the client's own resends", "a gets; a sends key=k reused lost; 2x a sends key=k replayed reused lost at-once", safe},
		{"different writes", "given 3-parts; a gets; a sends .part=1; a sends .part=2 at-once; a sends .part=3 at-once", safe},
	}.judge(t, "no-backoff")
}
