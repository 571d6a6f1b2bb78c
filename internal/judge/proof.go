package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// gap is something that a trial's story calls for, and its history does not show.
type gap struct {
	reason string
	// missed is set if the cause is timing, so that another try may do better.
	missed bool
}

// prove returns the first gap in the evidence, or the zero gap.
func prove(h *history.History) gap {
	for _, m := range h.Marks {
		var found gap
		switch m.Kind {
		case history.Doubt:
			found = gap{reason: m.Text}
		case history.Missed:
			found = gap{reason: m.Text, missed: true}
		case history.Held:
			found = proveHold(h, m)
		case history.Raced:
			found = proveRace(h, m)
		case history.Unreachable:
			found = proveUnreachable(h, m)
		}
		if found != (gap{}) {
			return found
		}
	}
	return proveStatuses(h)
}

// proveHold requires that the sender was still waiting when it was signalled or, without a signal, when the hold ended.
func proveHold(h *history.History, held history.Mark) gap {
	r := heldExchange(h, held)
	if r.Hold == "" { // a late request has no sender
		return gap{}
	}
	end := firstMark(h, held.At, history.Moment{}, func(m history.Mark) bool {
		return m.Kind == history.Released && m.Request == held.Request && m.Statement == held.Statement
	})
	during := func(kinds ...history.MarkKind) history.Moment {
		return firstMark(h, held.At, end, func(m history.Mark) bool {
			return slices.Contains(kinds, m.Kind) && (m.Worker == r.Worker || m.Worker == "")
		})
	}
	signal := during(history.Killed, history.Terminated, history.Paused)
	// Giving up is part of a story in which the hold is long, or in which time passes.
	mayGiveUp := !signal.Happened() && (r.LongHold || during(history.Advanced).Happened())
	switch {
	case r.Left.Before(signal) && r.Left.Before(end) && !mayGiveUp:
		return gap{missed: true, reason: fmt.Sprintf("Worker %s gave up on its held request (%s) after %.1f s, before the steps that were "+
			"to happen while it waited. Give its client a longer timeout, or the workers a quicker start.",
			r.Worker, r.Route, (r.Left.Ms-held.At.Ms)/1000)}
	case during(history.Killed, history.Terminated).Happened() && !r.Left.Before(end):
		return gap{reason: fmt.Sprintf("Worker %s was killed, but the connection of its held request (%s) stayed open, so the signal "+
			"missed the sender. Run that process in the foreground under target.start, with the worker's own DRILL_URL.", r.Worker, r.Route)}
	}
	return gap{}
}

// proveRace requires that two deliveries were open when their workers went on.
func proveRace(h *history.History, raced history.Mark) gap {
	open := 0
	for _, d := range h.Deliveries {
		if d.Began.Before(raced.At) && raced.At.Before(d.Ended) {
			open++
		}
	}
	if open < 2 {
		return gap{missed: true, reason: "One of two deliveries that were to race had ended before the other was under way."}
	}
	return gap{}
}

// heldExchange returns the request that a mark is about, or as much of one as a statement has.
func heldExchange(h *history.History, held history.Mark) *history.Request {
	if held.Statement == 0 {
		return h.Request(held.Request)
	}
	s := h.Statement(held.Statement)
	return &history.Request{Worker: s.Worker, Call: history.Call{Route: s.Name}, Hold: s.Hold, LongHold: s.LongHold, Left: s.Left}
}

func proveUnreachable(h *history.History, from history.Mark) gap {
	end := firstMark(h, from.At, history.Moment{}, func(m history.Mark) bool { return m.Kind == history.Reachable })
	during := func(at history.Moment) bool { return from.At.Before(at) && at.Before(end) }
	switch {
	case slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Class == history.Write && during(r.Arrived) }):
		return gap{missed: true, reason: "A write arrived while no connection was to be made."}
	case !slices.ContainsFunc(h.Deliveries, func(d history.Delivery) bool { return during(d.Began) }) &&
		!slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return during(w.Sent) }) &&
		!slices.ContainsFunc(h.Marks, func(m history.Mark) bool { return m.Kind == history.Recovered && during(m.At) }):
		return gap{reason: "No delivery, webhook or recover came while connections were stopped, so the fault never fired."}
	}
	return gap{}
}

// proveStatuses requires the last word on each operation to have been read.
func proveStatuses(h *history.History) gap {
	for _, op := range h.Operations {
		// The word may mean "failed" or "done": a pass that rests on reading it as unknown would be worthless.
		if last := h.Latest(op.N, func(history.Claim) bool { return true }); last.Unread != "" {
			return gap{reason: strings.ToUpper(last.Unread[:1]) + last.Unread[1:]}
		}
		if status := h.LastStatus(op.N); status.Failed {
			return gap{reason: fmt.Sprintf("The last status of operation %d ended with %s and stated nothing, so what the target stored "+
				"is not known. Mend the status action; for an operation that it does not know, it should say absent.", op.N, status.How)}
		}
	}
	return gap{}
}

// firstMark returns the moment of the first matching mark between two others, or the zero Moment.
func firstMark(h *history.History, after, before history.Moment, match func(history.Mark) bool) history.Moment {
	for _, m := range h.Marks {
		if after.Before(m.At) && m.At.Before(before) && match(m) {
			return m.At
		}
	}
	return history.Moment{}
}
