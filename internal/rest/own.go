package rest

// Reading decides how long to wait for a listing of the target's own effects. While a hold or a fault keeps a worker waiting,
// the listing may be waiting for that worker, and the next step must not: going on leaves the reading out.
func (l Limits) Reading(disturbed bool, since Span) Decision {
	switch {
	case disturbed && since.over(l.Watch):
		return Decision{Move: GoOn}
	case since.over(l.Action):
		return because(GiveUp, "it did not end within %s (timeouts.action)", l.Action)
	}
	return Decision{Move: Wait}
}

// HungUp decides whether a worker may still be at a request whose caller has hung up, at the pace of the clean run.
func (l Limits) HungUp(since Span) Decision {
	if since.over(l.Reply * 3 / 2) {
		return Decision{Move: GoOn}
	}
	return Decision{Move: Wait}
}

// InFlight decides how long a client keeps retrying an operation that the target turns away as still in flight.
func (l Limits) InFlight(since Span) Decision {
	if since.over(l.Watch + 2*l.Reply) {
		return because(GoOn, "the target has turned every repeat away for %s", round(since.Lived))
	}
	return Decision{Move: Wait}
}
