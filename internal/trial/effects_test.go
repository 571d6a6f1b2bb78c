package trial_test

import (
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// keeper opens a run of testdata/keeper in one of its parts.
func keeper(t *testing.T, destination, part, watch string) *trial.Run {
	t.Helper()
	need.Time(t)
	t.Parallel()
	return openWith(t, "keeper", "destination: "+destination+"\npromise: once\neffects: {row: {http: 'GET /${DRILL_OP}'}}\n"+
		"target: {start: ./keeper, deliver: {http: 'POST /${DRILL_OP}'}, env: {PART: "+part+"}}\ntimeouts: {watch: "+watch+"}\n")
}

func expectOneRow(t *testing.T, got result.Trial) {
	t.Helper()
	if got.Verdict != result.Pass || len(got.Findings) > 0 || got.History.LastReading(1, "row").Count != 1 {
		t.Errorf("got %s (%s) with %+v\n%+v", got.Verdict, got.Reason, got.Findings, got.History)
	}
}

func TestAKeyInFlightMayBeAnsweredWith409(t *testing.T) {
	run := keeper(t, "none", "slow", "50ms")
	got := play(t.Context(), run, 0, plan.Step{Deliver: "a", Lose: plan.Connection}, plan.Step{Deliver: "a"})
	expectOneRow(t, got)
	if h := got.History; !h.Delivery(1).Lost || h.LastReply(1).State != history.Confirmed {
		t.Errorf("the caller did not hang up and retry until it had its answer: %+v", h.Claims)
	}

	got = play(t.Context(), run, 1, plan.Step{Deliver: "a", With: &plan.Step{Deliver: "b"}})
	expectOneRow(t, got)
	h := got.History
	if raced := h.FirstMark(history.Raced); !h.Delivery(2).Began.Before(raced) || !raced.Before(h.Claims[0].At) {
		t.Errorf("the deliveries did not overlap: %+v", h)
	}
}

func TestAKeyInMemoryDiesWithItsWorker(t *testing.T) {
	run := keeper(t, "none", "in-memory", "50ms")
	lose, again := plan.Step{Deliver: "a", Lose: plan.Reply}, plan.Step{Deliver: "a"}
	expectOneRow(t, play(t.Context(), run, 0, lose, again))
	expect(t, play(t.Context(), run, 1, lose, plan.Step{Kill: "a"}, again), result.Fail, "duplicate-effect")
}

func TestARowThatComesAfterTheReplyIsAwaited(t *testing.T) {
	run := keeper(t, "none", "background", "1s")
	if !run.Known.Background {
		t.Error("the clean runs did not show work in the background")
	}
	expectOneRow(t, play(t.Context(), run, 0, plan.Step{Deliver: "a"}, plan.Step{Deliver: "b"}))
}

func TestNoReadingWaitsForAHeldWorker(t *testing.T) {
	run := keeper(t, "ietf", "one-thread", "50ms")
	expectOneRow(t, play(t.Context(), run, 0, plan.Step{Hold: plan.AfterCommit}, plan.Step{Deliver: "a"}, plan.Step{Await: 1}, plan.Step{Release: 1}))
}
