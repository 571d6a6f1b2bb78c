package judge

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// prove returns the first thing that the trial's story calls for and its history does not show, or nil.
func prove(h *history.History) *Doubt {
	for _, m := range h.Marks {
		var gap *Doubt
		switch m.Kind {
		case history.Doubt, history.Missed:
			gap = &Doubt{Mark: m, Missed: m.Kind == history.Missed}
		case history.Held:
			gap = proveHold(h, m)
		case history.Raced:
			gap = proveRace(h, m)
		case history.Unreachable:
			gap = proveUnreachable(h, m)
		}
		if gap != nil {
			return gap
		}
	}
	return proveStatuses(h)
}

// Held is a request or a statement that was held.
type Held struct {
	Worker, Name, Gate string
	Long               bool
	// Left is when its sender hung up.
	Left history.Moment
}

func heldAt(h *history.History, m history.Mark) Held {
	if m.Statement == 0 {
		r := h.Request(m.Request)
		return Held{r.Worker, r.Route, r.Hold, r.LongHold, r.Left}
	}
	s := h.Statement(m.Statement)
	return Held{s.Worker, s.Name, s.Hold, s.LongHold, s.Left}
}

// proveHold requires that the sender was still waiting when it was signalled or, without a signal, when the hold ended.
func proveHold(h *history.History, mark history.Mark) *Doubt {
	held := heldAt(h, mark)
	if held.Gate == "" { // a late request has no sender
		return nil
	}
	released := firstMark(h, mark.At, end, func(m history.Mark) bool {
		return m.Kind == history.Released && m.Request == mark.Request && m.Statement == mark.Statement
	})
	during := func(kinds ...history.MarkKind) history.Moment {
		return firstMark(h, mark.At, released, func(m history.Mark) bool {
			return slices.Contains(kinds, m.Kind) && (m.Worker == held.Worker || m.Worker == "")
		})
	}
	signal := during(history.Killed, history.Terminated, history.Paused)
	// Giving up is part of a story in which the hold is long, or in which time passes.
	mayGiveUp := !signal.Happened() && (held.Long || during(history.Advanced).Happened())
	switch {
	case held.Left.Before(signal) && held.Left.Before(released) && !mayGiveUp:
		return &Doubt{Reason: GaveUpWhileHeld, Missed: true, Mark: mark, Held: held}
	case during(history.Killed, history.Terminated).Happened() && !held.Left.Before(released):
		return &Doubt{Reason: SignalMissedSender, Mark: mark, Held: held}
	}
	return nil
}

// proveRace requires that two deliveries were open when their workers went on.
func proveRace(h *history.History, raced history.Mark) *Doubt {
	if open := keep(h.Deliveries, func(d history.Delivery) bool { return d.Began.Before(raced.At) && raced.At.Before(d.Ended) }); len(open) < 2 {
		return &Doubt{Reason: RaceMissed, Missed: true}
	}
	return nil
}

func proveUnreachable(h *history.History, from history.Mark) *Doubt {
	until := firstMark(h, from.At, end, func(m history.Mark) bool { return m.Kind == history.Reachable })
	during := func(at history.Moment) bool { return from.At.Before(at) && at.Before(until) }
	switch {
	case slices.ContainsFunc(h.Requests, func(r history.Request) bool { return r.Class == history.Write && during(r.Arrived) }):
		return &Doubt{Reason: WriteWhileUnreachable, Missed: true}
	case !slices.ContainsFunc(h.Deliveries, func(d history.Delivery) bool { return during(d.Began) }) &&
		!slices.ContainsFunc(h.Webhooks, func(w history.Webhook) bool { return during(w.Sent) }) && !h.MarkedBetween(history.Recovered, from.At, until):
		return &Doubt{Reason: NeverUnreachable}
	}
	return nil
}

// proveStatuses requires the last word on each operation to have been read.
func proveStatuses(h *history.History) *Doubt {
	for _, op := range h.Operations {
		// The word may mean "failed" or "done": a pass that rests on reading it as unknown would be worthless.
		if last := h.Latest(op.N, func(history.Claim) bool { return true }); last.Unread != "" {
			return &Doubt{Reason: StateUnread, Claim: last}
		}
		if status := h.LastStatus(op.N); status.Failed {
			return &Doubt{Reason: StatusFailed, Claim: status}
		}
	}
	return nil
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
