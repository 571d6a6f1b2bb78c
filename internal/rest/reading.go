package rest

// Reading decides how long to wait for a listing of the target's own effects. While the harness holds up a worker,
// the listing may be waiting for that worker, and the next step must not: going on leaves the reading out.
func (l Limits) Reading(hindered bool, since Span) Decision {
	switch {
	case hindered && since.over(l.Watch):
		return Decision{Move: GoOn}
	case since.over(l.Action):
		return because(GiveUp, "it did not end within %s (timeouts.action)", l.Action)
	}
	return Decision{Move: Wait}
}
