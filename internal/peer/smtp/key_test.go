package smtp

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
)

func TestAMailWithAKeyIsTakenOnceADay(t *testing.T) {
	s := serve(t, plan.Step{Fault: plan.Decline}, plan.Step{Fault: plan.Close})
	var hours atomic.Int64
	s.options.Elapsed = func() time.Duration { return time.Duration(hours.Load()) * time.Hour }
	mail := func(key, more string) int {
		return send(s.dial(false), keyHeader+": "+key+"\r\n"+letter+more, "ann@example.test")[1]
	}

	codes := []int{mail("a", ""), mail("a", ""), mail("a", ""), mail("a", "and more\r\n"), mail("b", "")}
	hours.Store(25)
	equal(t, "replies", append(codes, mail("a", "")), 554, 0, 250, 554, 250, 250)
	var outcomes []history.Outcome
	for _, r := range s.history().Requests {
		outcomes = append(outcomes, r.Outcome)
	}
	equal(t, "outcomes", outcomes, history.Declined, history.Committed, history.Replayed, history.Mismatched, history.Committed, history.Committed)
}
