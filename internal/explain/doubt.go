package explain

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/attribute"
	"github.com/retrydrill/retrydrill/internal/content"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
)

// doubt says why a history cannot show that the target is safe. It is empty for nil.
func doubt(h *history.History, d *judge.Doubt) string {
	if d == nil {
		return ""
	}
	switch d.Reason {
	case judge.GaveUpWhileHeld:
		return fmt.Sprintf("Worker %s gave up on its held request (%s) after %.1f s, before the steps that were to happen while it waited. "+
			"Give its client a longer timeout, or the workers a quicker start.", d.Held.Worker, d.Held.Name, (d.Held.Left.Ms-d.Mark.At.Ms)/1000)
	case judge.SignalMissedSender:
		return fmt.Sprintf("Worker %s was killed, but the connection of its held request (%s) stayed open, so the signal missed the sender. "+
			"Run that process in the foreground under target.start, with the worker's own DRILL_URL.", d.Held.Worker, d.Held.Name)
	case judge.RaceMissed:
		return "One of two deliveries that were to race had ended before the other was under way."
	case judge.WriteWhileUnreachable:
		return "A write arrived while no connection was to be made."
	case judge.NeverUnreachable:
		return "No delivery, webhook or recover came while connections were stopped, so the fault never fired."
	case judge.StateUnread:
		return strings.ToUpper(d.Claim.Unread[:1]) + d.Claim.Unread[1:]
	case judge.StatusFailed:
		return fmt.Sprintf("The last status of operation %d ended with %s and stated nothing, so what the target stored is not known. "+
			"Fix the status action; for an operation that it does not know, it should say absent.", d.Claim.Operation, d.Claim.How)
	case judge.ClockBehind:
		return clockBehind(h, d.Rules)
	case judge.Unattributed:
		return fmt.Sprintf("Nothing in the %s %s shows which of two operations it belongs to, and no delivery sent it. Whether there is a %s depends on that. "+
			"Send the operation's id in the request, or give its receipt in the status.", d.Effect.Kind, d.Effect.ID, Listed(d.Rules))
	case judge.ReadingFailed:
		return fmt.Sprintf("The action under effects.%s failed, so the operation's effects of that kind are not known: %s", d.Name, d.Error)
	case judge.RowsMixed:
		own, _ := d.Of.OwnKind(d.Name)
		return "The trial has several operations, whose effects cannot be told apart. " + tellMixed(own)
	case judge.DifferenceUnconfirmed:
		return fmt.Sprintf("The %s of %s differs from the clean run's, and no fresh clean run could show whether it varies by itself. %s", d.Name, d.Effect.ID, d.Error)
	case judge.StillPending:
		return stillPending(d.Of)
	default:
		return d.Mark.Text
	}
}

func clockBehind(h *history.History, dropped []string) string {
	var clocks []string
	for _, c := range h.Clocks {
		if c.Misleads() {
			clocks = append(clocks, fmt.Sprintf("%s (%s)", c.Name, c.Unmoved))
		}
	}
	text := fmt.Sprintf("Time was moved, but not for %s.", strings.Join(clocks, ", nor for "))
	if len(dropped) > 0 {
		text += fmt.Sprintf(" That may be the cause of what was seen (%s), so it does not count.", Listed(content.Set(dropped)))
	}
	return text + " Fix that, or set target.clock: to none if the target never looks at the time, or to offset if it can add the seconds in DRILL_CLOCK_FILE."
}

func stillPending(a *attribute.Account) string {
	if !a.LastStatus().At.Happened() {
		return "The operation was accepted (pending), but its effect had not come by the deadline. " +
			"Add target.status or target.idle, so that the harness can tell a job that gave up from one that is lost."
	}
	if a.WentIdle() {
		return "The operation is still pending, though the idle action says that no work is left, so nothing will finish it. " +
			"Keep its job until the outcome is stored, or name the reconciler in target.recover. If a job does remain, mend target.idle."
	}
	advice := "The operation was accepted and was still pending at the deadline. If the target needs longer, raise " +
		"timeouts.settle; if it waits for a lock to expire, set target.lease; if it waits for a " +
		"redelivery, it should say unknown, not pending."
	if a.H.Marked(history.Watched) {
		advice += " If nothing will finish it, as when a webhook was answered and not acted on, set target.idle: a lost operation then shows."
	}
	return advice
}
