package judge_test

import "testing"

func TestNoTimeout(t *testing.T) {
	table{
		{"it waits for ever", "a gets; a sends lost fault=hang; skip 2m; a outwaited; a says unknown; settled", "no-timeout"},
		{"it gives up", "a gets; a sends lost fault=hang; skip 80s; a says unknown; settled", safe},
	}.judge(t, "no-timeout")
}
