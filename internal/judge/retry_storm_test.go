package judge_test

import "testing"

func TestRetryStorm(t *testing.T) {
	table{
		{"at the limit", "a gets; 30x a sends unavailable", safe},
		{"over it", "a gets; 31x a sends unavailable", "unbounded-retries"},
		{"in the background", "a gets; a says pending; 31x a sends unavailable", "unbounded-retries"},
		{"while another worker gets deliveries",
			"a gets; 20x a sends unavailable; b gets; 20x a sends unavailable", "unbounded-retries"},
		{"over two deliveries", "a gets; 20x a sends unavailable; a says unknown; a gets; 20x a sends unavailable", safe},
		{"by two workers", "a gets; b gets; 20x a sends unavailable; 20x b sends unavailable", safe},
		{"at two writes", "given 3-parts; a gets; 20x a sends .part=1 unavailable; 20x a sends .part=2 unavailable", safe},
		{"set off again by recover", "a gets; a says unknown; 20x a sends unavailable; recovered; 20x a sends unavailable", safe},
		{"set off again by a webhook", "a gets; a says unknown; 20x a sends unavailable; a hooked; 20x a sends unavailable", safe},
		{"look-ups are no attempts", "a gets; 40x a looks; a sends", safe},
	}.judge(t, "retry-storm")
}
