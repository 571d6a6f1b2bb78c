package judge_test

import "testing"

func TestRetryAfter(t *testing.T) {
	table{
		{"too soon", "a gets; a sends throttled retry-after=1; a sends", "retry-after-ignored"},
		{"late enough", "a gets; a sends throttled retry-after=0.1; a sends", safe},
		{"after the clock moved", "a gets; a sends throttled retry-after=1; pass 1m; a sends", safe},
		{"the header never arrived", "a gets; a sends throttled retry-after=1 lost; a sends", safe},
		{"a new delivery is the caller's doing", "a gets; a sends throttled retry-after=1; a says unknown; a gets; a sends", safe},
	}.judge(t, "retry-after-ignored")
}
