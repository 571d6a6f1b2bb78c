package rest

import "time"

// Step is the least by which the target's clocks can be moved. While a request is open they go no faster,
// so that its timers run out in their order, and a lease that is being renewed does not.
const Step = time.Second

// NextStep returns how far to move the clocks of a target that has been quiet through some skipped time, or 0 once
// it has had a limit. The steps double. Two short ones follow, for a job that one timer queues and another picks up.
func NextStep(quiet, limit time.Duration) time.Duration {
	limit = limit.Truncate(Step)
	tail := max(Step, min(limit/16, time.Minute).Truncate(Step))
	switch {
	case quiet < limit:
		return min(max(quiet, Step), limit-quiet)
	case quiet < limit+2*tail:
		return tail
	}
	return 0
}

// StopAt shortens a step so that it ends just after a timer, which is due in some time or, with 0, not at all.
// A scheduler may drop a job that is a second late. If a whole Step would be, the rest is to be waited out.
func StopAt(step, timer time.Duration) (shortened, wait time.Duration) {
	const mostLate = 600 * time.Millisecond
	whole := timer.Truncate(Step)
	switch {
	case timer == 0 || timer > step:
		return step, 0
	case whole+Step-timer <= mostLate:
		return whole + Step, 0
	}
	return whole, timer - whole
}

// Dozing reports whether the workers have slept for so long that they must be waiting for a timer.
func (l Limits) Dozing(quiet Span) bool { return quiet.Asleep > time.Second+l.headStart() }

// Restless reports whether workers that have not all been asleep at once for a while must be taken never to be.
func (l Limits) Restless(since Span) bool { return since.Lived > l.Settle }

// shortestWait keeps a brief stall of the machine from counting as starvation under a short limit.
const shortestWait = 6 * time.Second

// within waits for a limit of the target's time. To prod is to take a Step.
func within(limit time.Duration, since Span, reason string, args ...any) Decision {
	switch left := limit - since.Felt(); {
	case left < 0:
		return because(GoOn, reason, args...)
	case since.starved(max(limit, shortestWait)):
		return because(GiveUp, "the workers got too little of the CPU for timeouts.hang to pass")
	case left >= Step:
		return Decision{Move: Prod}
	}
	return Decision{Move: Wait}
}

// Hanging decides about a response that is withheld from a client which still waits for it.
// Alarm says that a timer which keeps to real time has yet to run out.
func (l Limits) Hanging(since Span, alarm bool) Decision {
	if alarm && l.Hang >= l.Timers && since.Felt() > l.Hang && since.Lived < l.Hang {
		return Decision{Move: Wait}
	}
	return within(l.Hang, since, "the client has not given up within %s (timeouts.hang)", l.Hang)
}

// Holding is a snapshot of a long hold.
type Holding struct {
	// Since is the time since the rival's delivery.
	Since Span
	// Working says whether anything but the holder may still act.
	Working bool
	// Left is set once the holder has given up its request, which then keeps nobody waiting.
	Left bool
	// InStore is set if a rival waits in its database, whose lock timeout keeps to real time.
	InStore bool
}

// LongHold decides when a long hold may end: once a rival that waits for a lock has had time to tire of it.
func (l Limits) LongHold(s Holding) Decision {
	switch {
	case !s.Working:
		return Decision{Move: GoOn}
	case s.Left:
		return within(l.Delay+l.headStart(), s.Since, "the sender has given up the request that is held")
	case s.InStore && s.Since.Felt() > l.Hang && !s.Since.over(l.Delay+l.headStart()):
		return Decision{Move: Wait}
	}
	return within(l.Hang+l.headStart(), s.Since, "the hold has outlasted timeouts.hang (%s)", l.Hang)
}

// Unreachable decides when connections can be made again, if the delivery has not ended first.
// Connecting says that a delivery waits for an attempt that gets no answer, so that its timeout is to run out.
func (l Limits) Unreachable(since Span, connecting bool) Decision {
	if connecting {
		return within(l.Hang+l.headStart(), since, "after %s (timeouts.hang)", l.Hang)
	}
	if since.over(l.Delay + l.headStart()) {
		return because(GoOn, "after %s", round(since.Lived))
	}
	return Decision{Move: Wait}
}
