package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/baseline"
	"github.com/retrydrill/retrydrill/internal/check"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Clean runs the trial without faults, and keeps its Baseline. The error says why no other trial can be run.
func (r *Run) Clean(ctx context.Context, story string) (result.Trial, error) {
	t := r.Begin(ctx, Label{Scenario: "clean", Story: story})
	t.Do(plan.Step{Deliver: "a"})
	d := t.driver()
	d.settle()
	leavesChildren, events := d.workers.haveChildren(), d.events(none)
	d.close()
	if ctx.Err() != nil {
		d.record.Fail(ctx.Err())
	}
	if !d.record.Failed() {
		if err := baseline.Unusable(d.stored(), &r.Config.Target); err != nil {
			d.record.Fail(d.workers.all[len(d.workers.all)-1].Blame(err))
		}
	}
	if d.record.Failed() {
		t.conclude()
		return t.outcome.trial, errors.New(t.outcome.trial.Reason)
	}

	h := d.record.Final()
	r.Baseline = baseline.Learn(h, r.Config)
	r.Baseline.RecoverFailure, r.Baseline.LeavesChildren, r.Baseline.Events = d.recoverFailure, leavesChildren, len(events)
	r.Baseline.Envelopes = slices.ContainsFunc(events, func(e peer.Event) bool { return e.Rewrapped != nil })
	r.inferredReply = h.LastReply(1).Inferred
	h.Setting.Writes, h.Setting.Expect = r.Baseline.Writes, r.Baseline.Expect
	for i := range h.Requests {
		if request := &h.Requests[i]; request.Class == history.Write {
			request.Write = check.Classify(h, request)
		}
	}
	t.conclude()
	return t.outcome.trial, nil
}

// MeasureBackground finds out whether a reply that states nothing, such as HTTP 200, waits for the writes.
// It holds the first write and then the last, each in a run of its own. It must come before any trial with a fault.
func (r *Run) MeasureBackground(ctx context.Context) {
	for _, write := range slices.Compact([]int{1, r.Baseline.LastDelivered()}) {
		if r.inferredReply && !r.Baseline.Background {
			r.Baseline.Background = r.repliesWhileHeld(ctx, write)
		}
	}
}

func (r *Run) repliesWhileHeld(ctx context.Context, write int) bool {
	d := r.newDriver(ctx, Label{Scenario: "clean", Variant: fmt.Sprint("held-", write)}, try{})
	defer d.close()
	for _, step := range []plan.Step{{Hold: plan.BeforeKey, Write: write}, {Deliver: "a"}, {Await: 1}} {
		d.take(step)
	}
	if !d.going() || !d.armed(0).Held() {
		return false
	}
	for held := time.Now(); d.going(); d.wait() {
		if d.limits.ReplyToHeldWrite(len(d.calls.running()) == 0, d.meter.Since(held)).Move != rest.Wait {
			break
		}
	}
	// A client that gave up on the held request, and got through with another, did wait for its write.
	request := d.armed(0).Request
	return d.shows(func(h *history.History) bool {
		reply := h.LastReply(1)
		return reply.State == history.Confirmed && !h.Request(request).Left.Before(reply.At)
	})
}
