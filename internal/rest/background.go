package rest

import "time"

// Work is a snapshot of a trial whose target may be working in the background.
type Work struct {
	// Waiting is the time since the wait began, and Quiet the time since the last progress.
	Waiting, Quiet Span
}

// Accepted decides how long to follow an operation that the target has accepted, before the next step.
// Expecting says that a fault has yet to fire or still lasts, and withheld that webhooks are kept back.
// Settling gives the work until timeouts.settle in any case.
func (l Limits) Accepted(s Work, expecting, withheld bool) Decision {
	switch {
	case s.Waiting.over(l.Settle):
		return because(GoOn, "the accepted work has not ended within %s (timeouts.settle)", l.Settle)
	case expecting:
		return Decision{Move: Wait}
	case withheld && s.Quiet.over(l.Patience()/3):
		return because(GoOn, "the accepted work may be waiting for a webhook")
	case s.Quiet.over(l.Patience()):
		return because(GoOn, "the accepted work has stood still for %s", round(s.Quiet.Lived))
	}
	return Decision{Move: Wait}
}

// Activity decides how long to wait for something that comes only while the workers keep doing things.
func (l Limits) Activity(s Work) Decision {
	if s.Waiting.over(l.Settle) || s.Quiet.over(l.Patience()) {
		return Decision{Move: GoOn}
	}
	return Decision{Move: Wait}
}

// Children decides about processes that a command left running.
func (l Limits) Children(alive bool, waiting Span) Decision {
	switch {
	case !alive:
		return Decision{Move: GoOn}
	case waiting.over(l.Settle):
		return because(GiveUp, "A process that a command left running was still alive after %s (timeouts.settle), and may yet send. "+
			"The clean run left none. If it ends later, raise timeouts.settle.", l.Settle)
	}
	return Decision{Move: Wait}
}

// Watched reports whether workers without an idle action have been watched for long enough to count as idle.
func (l Limits) Watched(quiet Span) bool { return quiet.over(l.Watch) }

// Ending is a snapshot of the last part of settling.
type Ending struct {
	Work
	// Idle is what the idle action says, or else what watching shows; IdleStated is set for the first.
	Idle, IdleStated bool
	// Accepted is set while the target has not said how an operation that it accepted has ended.
	Accepted bool
	// Alive is set if some process could do further work, and Recovers if there is a recover action.
	Alive, Recovers bool
	// Prods counts those since the last write.
	Prods int
	// Skips is set if a prod fires the target's timers, and waits for what they set off. Prodded is set after the first.
	Skips, Prodded bool
}

// TimeProds is how many prods let time pass. Later ones only run recover.
const TimeProds = 2

// Settled decides when a trial is over. Work that stands still may be waiting for its backoff, for a lease to run out,
// or for cron. To give up is to find it stuck.
func (l Limits) Settled(s Ending) Decision {
	switch {
	case s.Idle && !s.Accepted:
		return Decision{Move: GoOn}
	case s.Skips && s.Prods >= TimeProds:
		return because(GiveUp, "the work is not done, though its timers and schedules have had their time")
	case s.Waiting.over(l.Settle):
		return because(GoOn, "work is left after %s (timeouts.settle)", l.Settle)
	case s.Alive && !s.Quiet.over(l.Patience()) && (!s.Skips || !s.Prodded):
		return Decision{Move: Wait}
	case s.Prods < TimeProds:
		return because(Prod, "the work stands still")
	case !s.Alive && !s.Recovers:
		return because(GoOn, "no process and no recover action is left to finish the work")
	case s.Idle && s.IdleStated:
		return because(GoOn, "the idle action says that nothing will finish the work")
	}
	return Decision{Move: Prod}
}

// Lasting decides about a fault that is to last throughout a delivery, which may itself last as long as the fault.
// Going on cuts the fault short. Pauses counts the hits that came after one.
func (l Limits) Lasting(hits, pauses int, since Span) Decision {
	const (
		enoughHits = 10 // more than any SDK makes by itself
		short      = 5 * time.Second
		long       = 20 * time.Second
	)
	// A client's pauses end by the wall clock, however little of the CPU it gets. More time would make a storm of its retries.
	paced := 4*pauses > hits && hits >= enoughHits && since.Wall > short
	if paced || since.over(long) || (since.over(short) && (hits >= enoughHits || l.Background)) {
		return because(GoOn, "after %d attempt(s) in %s", hits, since.Lived.Round(time.Second))
	}
	return Decision{Move: Wait}
}

// Idling decides how long to watch a worker without work, to see all that it does by itself while an operation keeps another busy.
func (l Limits) Idling(busy time.Duration, since Span) Decision {
	if since.over(min(busy+l.Watch/2, l.Settle)) {
		return Decision{Move: GoOn}
	}
	return Decision{Move: Wait}
}
