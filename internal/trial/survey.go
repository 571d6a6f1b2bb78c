package trial

import (
	"context"
	"fmt"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// surveyStore returns the runs that tell an operation's statements from polling, and find those of recover. They fill the evidence.
func (r *Run) surveyStore(ctx context.Context, first *history.History, evidence *learn.StoreEvidence) (work []func()) {
	if len(first.Statements) == 0 {
		return nil
	}
	if r.Config.Target.LongLived() || r.Known.FromSetup {
		work = append(work, func() { evidence.Idle = r.playIdle(ctx, first) })
	}
	pause, why := r.Stall()
	if why != "" || r.Config.Target.Recover == nil || r.Known.FromSetup {
		return work
	}
	evidence.Stalled = make([]*history.History, min(len(r.Known.Writes), maxHeldWrites))
	for i := range evidence.Stalled {
		if !r.Known.Writes[i].AfterWebhook {
			work = append(work, func() { evidence.Stalled[i] = r.playStalled(ctx, i+1, pause) })
		}
	}
	return work
}

// playIdle watches a worker that gets no delivery, for longer than the clean run's statements went on.
func (r *Run) playIdle(ctx context.Context, first *history.History) *history.History {
	d := r.newDriver(ctx, Label{Scenario: "clean", Variant: "idle"}, try{})
	d.take(plan.Step{Start: "a"})
	busy := time.Duration((first.Statements[len(first.Statements)-1].Arrived.Ms - first.Delivery(1).Began.Ms) * float64(time.Millisecond))
	d.watch.while(func(waited rest.Span) bool { return d.limits.Idling(busy, waited).Move == rest.Wait })
	if r.Config.Target.Idle != nil {
		d.askIdle()
	}
	d.close()
	h, _ := inTimeFor(r, d.stored)
	return h
}

// playStalled runs recover while a worker is paused at a write for longer than its lease.
func (r *Run) playStalled(ctx context.Context, write int, pause time.Duration) *history.History {
	d := r.newDriver(ctx, Label{Scenario: "clean", Variant: fmt.Sprint("stalled-", write)}, try{})
	for _, step := range []plan.Step{
		{Hold: plan.AfterCommit, Write: write}, {Deliver: "a"}, {Await: 1}, {Pause: plan.Sender}, {Advance: yamlfile.Duration(pause)}, {Do: plan.Recover},
	} {
		d.take(step)
	}
	d.close()
	h, _ := inTimeFor(r, d.stored)
	return h
}
