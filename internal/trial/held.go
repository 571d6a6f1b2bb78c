package trial

import (
	"context"
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/learn"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// maxHeldWrites bounds the runs that find out which writes go out at once.
const maxHeldWrites = 8

// writesToHold returns the writes that each get a run in which they are held. Such a run shows which later writes
// do not wait for the held one, and whether a reply that states nothing, such as HTTP 200, does.
func (r *Run) writesToHold(first *history.History) []int {
	var writes []int
	for n := 1; n < len(r.Known.Writes) && n <= maxHeldWrites; n++ {
		writes = append(writes, n)
	}
	if last := r.Known.LastDelivered(); last > 0 && r.replyMayNotWait(first) && !slices.Contains(writes, last) {
		writes = append(writes, last)
	}
	return writes
}

func (r *Run) replyMayNotWait(first *history.History) bool {
	return first.LastReply(1).Inferred && !r.Known.Background
}

// playHeld delivers an operation, holds one write, and returns what happened meanwhile.
func (r *Run) playHeld(ctx context.Context, write int, first *history.History) *history.History {
	d := r.newDriver(ctx, Label{Scenario: "clean", Variant: fmt.Sprint("held-", write)}, try{})
	for _, step := range []plan.Step{{Hold: plan.BeforeKey, Write: write}, {Deliver: "a"}, {Await: 1}} {
		d.take(step)
	}
	inDoubt := r.replyMayNotWait(first) || (r.Known.Background && learn.CameBeforeReply(first, r.Known.Writes[write-1].Route))
	for since := range d.watch.looks() {
		if !d.armed(0).Held() {
			break
		}
		replied := !inDoubt || len(d.calls.running()) == 0
		allCame := write == len(r.Known.Writes) || d.shows(hasEveryWrite)
		if d.limits.ReplyToHeldWrite(replied, since).Move != rest.Wait && d.limits.WritesBesideHeld(allCame, since).Move != rest.Wait {
			break
		}
	}
	d.close()
	h, _ := inTimeFor(r, d.stored)
	return h
}

func hasEveryWrite(h *history.History) bool {
	for n := range h.Setting.Writes {
		if !slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Write == n+1 }) {
			return false
		}
	}
	return true
}
