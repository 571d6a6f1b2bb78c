package judge_test

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/story"
)

func TestAClockThatStaysBehind(t *testing.T) {
	const (
		paysOnce   = "a gets; a sends; a says confirmed; "
		paysLater  = "a gets; a sends key=k lost; pass 25h; a sends key=k; a says confirmed; "
		paysTwice  = "a gets; a sends key=k lost; a sends key=l; a says confirmed; "
		unfinished = "given once; a gets; a killed; pass 1h; b gets; b says unknown; "
	)
	for _, row := range []struct {
		name, story string
		want        result.Verdict
		reason      string
	}{
		{"a duplicate after a jump of every clock", paysLater + "clock", result.Fail, ""},
		{"a duplicate after a jump that left one behind", paysLater + "clock; clock unmoved", result.Inconclusive, "(duplicate-effect)"},
		{"the target did not read that one", paysLater + "clock unmoved unread", result.Fail, ""},
		{"a duplicate from before the jump", paysTwice + "pass 25h; clock unmoved", result.Fail, ""},
		{"a pass without a jump", paysOnce + "clock unmoved", result.Pass, ""},
		{"a pass after a jump", paysOnce + "pass 25h; clock unmoved", result.Inconclusive, "not for a clock (yes)"},
		{"a lease that ran out", unfinished + "clock", result.Fail, ""},
		{"a lease that could not run out", unfinished + "clock unmoved", result.Inconclusive, "stuck-operation"},
	} {
		t.Run(row.name, func(t *testing.T) {
			got := explain.Conclude(story.Tell("given clock; " + row.story + "; settled"))
			if got.Verdict != row.want || !strings.Contains(got.Reason, row.reason) {
				t.Errorf("got %s (%s), want %s (%s)\n%+v", got.Verdict, got.Reason, row.want, row.reason, got.Findings)
			}
		})
	}
}
