package trial_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

const (
	command = "deliver: ./actor deliver"
	service = "start: ./actor serve, deliver: {http: 'POST /${DRILL_OP}'}"
)

// actor opens a run of testdata/actor in one of its parts.
func actor(t *testing.T, target, env, timeouts string) *trial.Run {
	t.Helper()
	need.Time(t)
	t.Parallel()
	return open(t, "actor", "target: {"+target+", clock: none, env: {"+env+"}}\ntimeouts: {watch: 50ms, "+timeouts+"}\n")
}

func expect(t *testing.T, got result.Trial, verdict result.Verdict, said string) {
	t.Helper()
	texts := append(slices.Clone(got.Notes), got.Reason)
	for _, f := range got.Findings {
		texts = append(texts, f.Rule)
	}
	if got.Verdict != verdict || !strings.Contains(strings.Join(texts, "\n"), said) {
		t.Errorf("got %s with %q, want %s with %q\n%+v", got.Verdict, texts, verdict, said, got.History.Marks)
	}
}

func race(long bool) []plan.Step {
	return []plan.Step{{Hold: plan.BeforeKey, Long: long}, {Deliver: "a"}, {Await: 1}, {Deliver: plan.Other}, {Release: 1}}
}

func TestARaceThatMissedItsMomentIsPlayedAgain(t *testing.T) {
	got := play(t.Context(), actor(t, command, "PART: slow-rival, KEY: stable", ""), 0, race(false)...)
	expect(t, got, result.Pass, "Try 1 missed its moment")
	h := got.History
	if released := h.FirstMark(history.Released); !h.Delivery(2).Ended.Before(released) || h.Request(1).Left.Before(released) {
		t.Errorf("the stored try is no race: %+v", h)
	}
}

func TestALongHoldOutlastsARivalThatTiresOfItsLock(t *testing.T) {
	run := actor(t, command, "PART: tires-of-lock", "hang: 3s")
	expect(t, play(t.Context(), run, 0, race(true)...), result.Fail, "duplicate-effect")
}

func TestAChildThatACommandLeftIsAwaited(t *testing.T) {
	run := actor(t, command, "PART: child-resends", "")
	expect(t, play(t.Context(), run, 0, plan.Step{Fault: plan.Reset}, plan.Step{Deliver: "a"}), result.Fail, "duplicate-effect")
}

func TestAChildThatOutlivesTheTrialIsNoPass(t *testing.T) {
	run := actor(t, "deliver: './actor deliver || { sleep 600 & }'", "PART: slow-rival", "settle: 300ms")
	expect(t, play(t.Context(), run, 0, plan.Step{Fault: plan.Reset}, plan.Step{Deliver: "a"}), result.Inconclusive, "still alive")
}

func TestARequestStaysHeldWhileAWorkerWindsDown(t *testing.T) {
	run := actor(t, command, "PART: winds-down", "")
	got := play(t.Context(), run, 0, plan.Step{Hold: plan.AfterCommit, Then: []plan.Step{{Terminate: plan.Sender}}}, plan.Step{Deliver: "a"})
	if h := got.History; len(h.Requests) != 2 || h.Request(2).Worker != "a" || h.FirstMark(history.Killed).Happened() {
		t.Errorf("the worker did not get to resend: %+v", h)
	}
	expect(t, got, result.Fail, "duplicate-effect")
}

func TestOnlyWhatACommandSaysAfterSIGTERMIsItsReply(t *testing.T) {
	for handler, want := range map[string]history.State{"'yes'": history.Failed, "''": history.Unknown} {
		t.Run(handler, func(t *testing.T) {
			run := actor(t, command, "PART: fails-on-term, KEY: stable, HANDLER: "+handler, "")
			got := play(t.Context(), run, 0, plan.Step{Hold: plan.AfterCommit, Then: []plan.Step{{Terminate: plan.Sender}}}, plan.Step{Deliver: "a"})
			if claim := got.History.Claims[0]; claim.State != want {
				t.Errorf("the reply is %+v, want %s", claim, want)
			}
		})
	}
}

func TestADeliveryThatKeepsWritingDoesNotHang(t *testing.T) {
	if run := actor(t, command, "PART: keeps-writing", "action: 1s"); len(run.Known.Writes) != 8 {
		t.Errorf("the clean run made %d writes, want 8", len(run.Known.Writes))
	}
}

func TestAReplyThatWaitsForItsWriteIsNoBackgroundWork(t *testing.T) {
	if actor(t, service, "PART: waits", "").Known.Background {
		t.Error("the target is taken to work in the background")
	}
}

func TestAReplyThatDoesNotWaitIsBackgroundWorkThoughItCameLast(t *testing.T) {
	run := actor(t, service, "PART: replies-anyway", "")
	lasting := play(t.Context(), run, 0, plan.Step{Fault: plan.Unavailable, Throughout: true}, plan.Step{Deliver: "a"})
	expect(t, lasting, result.Pass, "(unavailable) was cut short")
	if !run.Known.Background || len(lasting.History.Deliveries) != 1 {
		t.Errorf("background is %v, with %d deliveries", run.Known.Background, len(lasting.History.Deliveries))
	}
}

func TestAKillThatMissesTheSenderIsNoPass(t *testing.T) {
	run := actor(t, service, "PART: detached-sender, KEY: stable", "")
	got := play(t.Context(), run, 0, plan.Step{Hold: plan.AfterCommit, Then: []plan.Step{{Kill: plan.Sender}}}, plan.Step{Deliver: "a"})
	expect(t, got, result.Inconclusive, "missed the sender")
}

func TestALastStatusThatCrashesIsNoPass(t *testing.T) {
	const status = `status: 'test $DRILL_WORKER = a && echo {\"state\": \"confirmed\"} || exit 7'`
	run := actor(t, service+", "+status, "KEY: stable", "")
	expect(t, play(t.Context(), run, 0, plan.Step{Deliver: "b"}), result.Inconclusive, "exit 7")
}

func TestWhatFellShortOfThePlanIsSaid(t *testing.T) {
	run := actor(t, service+", retry_horizon: 1h", "KEY: stable", "")
	got := play(t.Context(), run, 0, plan.Step{Fault: plan.Reset}, plan.Step{Deliver: "a"}, plan.Step{Advance: yamlfile.Duration(3 * time.Hour)},
		plan.Step{Fault: plan.Throttle, Lookups: true})
	expect(t, got, result.Pass, "A jump of 3h was cut to 1h")
	expect(t, got, result.Pass, "The fault (throttle) never fired")
	expect(t, play(t.Context(), run, 1, plan.Step{Fault: plan.Throttle, Lookups: true}, plan.Step{Deliver: "a"}), result.Inconclusive, "no look-up came")
}

func TestNoWriteComesWhileTheDestinationIsUnreachable(t *testing.T) {
	run := actor(t, service, "KEY: stable", "hang: 300ms")
	for _, fault := range []plan.Fault{plan.Refused, plan.ConnectTimeout} {
		got := play(t.Context(), run, 0, plan.Step{Start: "a"}, plan.Step{Fault: fault}, plan.Step{Deliver: "a"})
		expect(t, got, result.Pass, "")
		if h := got.History; got.Effects != 1 || !h.FirstMark(history.Reachable).Before(h.Request(1).Arrived) {
			t.Errorf("%s: %+v", fault, h)
		}
		expect(t, play(t.Context(), run, 1, plan.Step{Deliver: "a"}, plan.Step{Fault: fault}), result.Inconclusive, "never fired")
	}
}
