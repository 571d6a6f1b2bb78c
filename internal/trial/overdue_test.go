package trial

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStoppedRunWaitsForItsJudgingOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		r := &Run{overdue: overdueAfter(ctx)}
		if !r.inTime(func() { time.Sleep(time.Hour) }) {
			t.Error("work was given up in a run that goes on")
		}
		stop()
		if !r.inTime(func() { time.Sleep(grace / 2) }) {
			t.Error("work was given up within the grace")
		}
		if r.inTime(func() { <-t.Context().Done() }) || r.inTime(func() { t.Error("work began after the grace") }) {
			t.Error("work counted as done after the grace")
		}
	})
}
