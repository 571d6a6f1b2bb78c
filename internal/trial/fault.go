package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/gate"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/rest"
)

// needed reports whether the trial shows nothing unless this fault or hold fires. That holds for the first one on a
// write, for a required one, and for a hold that is awaited. A later one may be on a retry that a safe target never makes.
func (d *driver) needed(view gate.View, a gate.Armed) bool {
	first := slices.IndexFunc(view.Armed, func(a gate.Armed) bool { return !a.Lookups })
	return !a.Optional && (a.Required || a.ID == first || slices.Contains(d.holds.awaited, a.ID))
}

// due reports whether a fault that the trial is about has yet to fire.
func (d *driver) due() bool {
	view := d.gates.Look()
	first := slices.IndexFunc(view.Armed, func(a gate.Armed) bool { return !a.Lookups })
	return view.Any(func(a gate.Armed) bool { return (a.ID == first || d.needed(view, a)) && a.Hits == 0 && !a.Spent })
}

func lastsOnWrites(a gate.Armed) bool { return a.Lasting() && !a.Lookups }

// lastedEnough decides about a fault that is to last throughout a delivery.
func (d *driver) lastedEnough(a gate.Armed) rest.Decision {
	if !a.Lasting() {
		return rest.Decision{Move: rest.Wait}
	}
	return d.limits.Lasting(a.Hits, a.Pauses, d.watch.since(a.FirstHit))
}

// outlasting returns the faults on writes that have had their time, and are still in force.
func (d *driver) outlasting() []gate.Armed {
	return d.gates.Look().All(func(a gate.Armed) bool { return !a.Lookups && d.lastedEnough(a).Move == rest.GoOn })
}

// endOutlasting cuts those faults short, and reports whether there were any.
func (d *driver) endOutlasting() bool {
	faults := d.outlasting()
	for _, a := range faults {
		d.cutShort(a)
	}
	return len(faults) > 0
}

func (d *driver) cutShort(a gate.Armed) {
	d.record.Mark(history.CutShort, "", "The lasting fault (%s) was cut short %s, while the target was still at work.",
		a.Name(), d.lastedEnough(a).Reason)
	d.gates.Disarm(a.ID)
}

// endOverdue ends the lasting faults that have had their time. Those on writes end here only while an action is
// running. For work in the background the step returns instead, as the next may be to let time pass.
func (d *driver) endOverdue(acting bool) {
	for _, a := range d.gates.Look().Armed {
		if (acting || a.Lookups) && d.lastedEnough(a).Move == rest.GoOn {
			d.cutShort(a)
		}
	}
	if since := d.surroundings.unreachable; !since.IsZero() {
		connecting := acting && d.surroundings.unanswered && !d.run.Known.Background
		switch decision := d.limits.Unreachable(d.watch.since(later(since, d.calls.prompted)), connecting); decision.Move {
		case rest.Wait:
		case rest.Prod:
			d.tick()
		case rest.GoOn, rest.GiveUp:
			d.reconnect(decision.Reason)
		}
	}
}

// endLasting ends the faults that were to last throughout a delivery that has now ended.
func (d *driver) endLasting() {
	for _, a := range d.gates.Look().All(lastsOnWrites) {
		d.gates.Disarm(a.ID)
	}
	d.reconnect("as the delivery has ended")
}

// endFaults disarms everything, and says what never fired.
func (d *driver) endFaults() {
	d.reconnect("as the trial settles")
	for _, a := range d.gates.Look().Armed {
		d.gates.Disarm(a.ID)
	}
	view := d.gates.Look()
	// Faults on look-ups need not fire, unless they are all that the trial has.
	hasStory := view.Any(func(a gate.Armed) bool { return a.Hits > 0 || a.Optional }) ||
		d.shows(func(h *history.History) bool { return h.FirstMark(history.Unreachable).Happened() })
	for _, a := range view.All(func(a gate.Armed) bool { return a.Hits == 0 }) {
		text := d.neverFired(a)
		switch {
		case d.needed(view, a) && a.OnStatement(): // which statements come may depend on how work in the background falls
			d.record.Mark(history.Missed, "", "%s The target does not always make the statements that its clean run made.", text)
		case d.needed(view, a):
			d.record.Mark(history.Doubt, "", "%s Either the steps after it do not make the target send one, "+
				"or the target does not always make the writes that its clean run made.", text)
		case !hasStory:
			d.record.Mark(history.Doubt, "", "%s", text)
		default:
			d.record.Mark(history.CutShort, "", "%s", text)
		}
	}
}

func (d *driver) neverFired(a gate.Armed) string {
	what, request := "fault", "further write"
	if a.Hold != "" {
		what = "hold"
	}
	switch declared, isDeclared := plan.Declaration(a.Fault); {
	case a.Statement != 0:
		request = fmt.Sprintf("statement %d (%s)", a.Statement, d.run.Known.Store.Points[a.Statement-1].Name)
	case a.SQL != "":
		request = fmt.Sprintf("statement with %q", a.SQL)
	case isDeclared:
		return fmt.Sprintf("The fault (%s) never fired: it needs %s.", a.Name(), declared.Needs)
	case a.Turn != 0:
		request = fmt.Sprintf("request for turn %d of the model", a.Turn)
	case a.Write != 0:
		request = fmt.Sprintf("attempt at write %d (%s)", a.Write, d.run.Known.Writes[a.Write-1].Route)
	case a.Route != "":
		request = "request to " + a.Route
	case a.Lookups:
		request = "look-up"
	}
	return fmt.Sprintf("The %s (%s) never fired: no %s came.", what, a.Name(), request)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
