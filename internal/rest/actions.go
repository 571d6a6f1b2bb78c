package rest

import "time"

// Actions is a snapshot of the actions and exchanges that are under way.
type Actions struct {
	// Free counts the actions that the harness does not hold up.
	Free int
	// Open counts the exchanges that are being served, and Delayed those of them whose answer a fault delays.
	Open, Delayed int
	// Waiting is the time since the step began or a fault last hit, and Quiet the time since the last progress.
	Waiting, Quiet Span
}

// Unhindered decides when the harness holds up no worker: every action and exchange must end.
// It prods once, for an action that may be waiting for a late request, a lagging look-up or a dead worker's lease.
func (l Limits) Unhindered(s Actions, prodded bool) Decision {
	switch {
	case s.Free == 0 && s.Open == 0:
		return Decision{Move: GoOn}
	case s.Delayed > 0:
		return Decision{Move: Wait}
	case !prodded && s.Waiting.over(l.Action/3+l.headStart()):
		return because(Prod, "an action has not ended after %s", round(s.Waiting.Lived))
	case s.Free == 0 && (s.Quiet.over(l.Action) || s.Waiting.over(l.Action)):
		return because(GoOn, "a client does not read its response, or sends without a pause")
	case s.Quiet.Lived > l.Action:
		return because(GiveUp, "hangs: it did not end within %s (timeouts.action) of its start or its last write", l.Action)
	case s.Quiet.starved(l.Action):
		return because(GiveUp, "got too little of the CPU to end within %s", round(s.Quiet.Wall))
	case s.Waiting.over(longestAction * l.Action):
		return because(GiveUp, "keeps making writes: it was stopped after %d times timeouts.action (%s)", longestAction, l.Action)
	}
	return Decision{Move: Wait}
}

// longestAction bounds an action that makes progress, as a multiple of timeouts.action.
const longestAction = 10

// Rivals is Actions while a worker is held or paused, or the database is cut off.
type Rivals struct {
	Actions
	// Answered counts the attempts that have been answered since the step began.
	Answered int
	// Unseen is set if the step may have set off work that no action stands for.
	Unseen bool
	// Replying is set if a held worker has yet to reply, which one that works in the background does regardless.
	Replying  bool
	StoreDown bool
	// Statements counts those that the database is at work on.
	Statements int
	// Blocked is set if a worker waits for a lock of one that is held up. Its actions do not count as free.
	Blocked bool
}

// Hindered decides whether the other workers have done all that they will do. One of them may be waiting for the
// worker that is held, so their actions need not end.
func (l Limits) Hindered(s Rivals) Decision {
	const enoughAttempts, margin = 3, 200 * time.Millisecond
	patience := l.headStart() + margin
	if s.Replying {
		patience = max(patience, l.Reply*3/2+margin)
	}
	if s.Unseen || s.StoreDown {
		patience = max(patience, l.Watch)
	}
	limit := l.Action/3 + patience
	switch earlierWrites := max(0, l.Writes-1); {
	case s.Waiting.Lived > limit:
		return because(GoOn, "the other workers have had %s", round(s.Waiting.Lived))
	case s.Waiting.starved(limit):
		return because(GiveUp, "the other workers got too little of the CPU to do their part within %s", round(s.Waiting.Wall))
	case s.Open > 0 || s.Statements > 0:
		return Decision{Move: Wait}
	case s.Free == 0 && s.Blocked && !s.Unseen:
		return because(GoOn, "the database says that the other worker waits for a lock of the one that is held")
	case s.Free == 0 && !s.Unseen:
		return Decision{Move: GoOn}
	case s.Answered >= enoughAttempts+earlierWrites:
		return because(GoOn, "%d other attempts have been answered", s.Answered)
	case s.Quiet.Asleep > patience:
		return because(GoOn, "the workers are seen to wait: asleep for %s", round(s.Quiet.Asleep))
	}
	return Decision{Move: Wait}
}

// grace is how long a worker has to end after SIGTERM, as in Kubernetes and ECS.
const grace = 30 * time.Second

// Termination decides about a worker that has been sent SIGTERM. To prod it is to kill it.
func Termination(alive bool, since Span) Decision {
	switch {
	case !alive:
		return Decision{Move: GoOn}
	case since.over(grace):
		return because(Prod, "SIGKILL, as it did not end within %s", grace)
	}
	return Decision{Move: Wait}
}

// HangUp decides whether to go on waiting for a killed worker's connection to close.
func HangUp(open bool, since Span) Decision {
	const limit = 3 * time.Second
	if open && !since.over(limit) {
		return Decision{Move: Wait}
	}
	return Decision{Move: GoOn}
}

// WritesBesideHeld decides whether another write can still come while one is held, at the pace of the clean run.
func (l Limits) WritesBesideHeld(allCame bool, since Span) Decision {
	const margin = 250 * time.Millisecond
	if allCame || since.Asleep > l.Lead*3/2+margin || since.over(l.Action) {
		return Decision{Move: GoOn}
	}
	return Decision{Move: Wait}
}

// ReplyToHeldWrite decides whether a reply can still come while a write is held, at the pace of the clean run.
func (l Limits) ReplyToHeldWrite(replied bool, since Span) Decision {
	const margin = 100 * time.Millisecond
	if limit := l.Reply*3/2 + margin; replied || since.Asleep > limit || since.over(l.Action) {
		return Decision{Move: GoOn}
	}
	return Decision{Move: Wait}
}
