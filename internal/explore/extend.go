package explore

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
)

// extend returns the schedules that are one move longer than one that has run, and can differ from it:
// a fault is only added for a request that the target really made after the last fault.
// It also returns how many it left out for that reason.
func extend(run *trial.Run, s schedule, h *history.History) (longer []schedule, same int) {
	add := func(next schedule) {
		if next.fair(run.Config.Target.Clock == config.Real) {
			longer = append(longer, next)
		}
	}
	then := func(m move) {
		if len(s) == 0 || !m.has(alone) {
			add(append(slices.Clone(s), m))
		}
	}
	aimed, looked, writes := map[string]bool{}, false, writeMoves(run)
	spared := run.Known.Spared()
	for _, r := range following(h) {
		place := fmt.Sprint(r.Write, r.Route)
		switch {
		case r.Class == history.Lookup && !looked:
			looked = true
			for _, m := range lookupMoves() {
				then(m)
			}
		case r.Turn != nil && !aimed[fmt.Sprint("turn ", r.Turn.N)]:
			aimed[fmt.Sprint("turn ", r.Turn.N)] = true
			for _, m := range turnMoves(run, h, r) {
				then(m)
			}
		case r.Class == history.Write && !aimed[place] && !spared[r.Write]:
			aimed[place] = true
			moves := writes
			if h.Setting.Contract(r.Destination).SendOnly {
				moves = keyless(writes)
			}
			moves = slices.Concat(moves, declaredMoves(h, &r))
			for _, m := range moves {
				if m.step.NeedsFake() && h.Setting.Contract(r.Destination).Real {
					continue
				}
				if m.has(executes) && r.Outcome != history.Committed && r.Outcome != history.Forwarded {
					same++
				} else {
					then(m.on(r, len(run.Known.Writes)))
				}
			}
		}
	}
	if len(s) == 0 {
		for _, m := range statementMoves(run) {
			then(m)
		}
	}
	if len(aimed) == 0 && run.Config.HasDestination() {
		same += len(writes)
	}
	for _, m := range append(callerMoves(run), betweenMoves(run)...) {
		if len(s) == 0 || s[len(s)-1].name != m.name {
			then(m)
		}
	}
	if len(s) > 0 && s[0].step.Do != plan.Lag && mayLag(run, h) {
		add(append(schedule{{"lag", plan.Step{Do: plan.Lag}, 0.3, 0}}, s...))
	}
	return longer, same
}

// following returns the requests after the last that met a fault or a hold, and after the last jump.
func following(h *history.History) []history.Request {
	var last history.Moment
	for _, m := range h.Marks {
		if m.Kind == history.Held || m.Kind == history.StoreFault || (m.Kind == history.Advanced && m.At.Before(h.FirstMark(history.Settling))) {
			last = m.At
		}
	}
	from := 0
	for i, r := range h.Requests {
		if r.Fault != "" || r.Arrived.Seq < last.Seq {
			from = i + 1
		}
	}
	return h.Requests[from:]
}

func mayLag(run *trial.Run, h *history.History) bool {
	for _, contract := range run.Config.Contracts {
		if contract.Lag() > 0 && slices.ContainsFunc(h.Requests, func(r history.Request) bool {
			return r.Class == history.Lookup && r.Destination == contract.Name()
		}) {
			return true
		}
	}
	return false
}

// fired counts the requests and statements that met a fault or a hold.
func fired(h *history.History) (n int) {
	for _, r := range h.Requests {
		if r.Fault != "" || slices.ContainsFunc(h.Marks, func(m history.Mark) bool { return m.Kind == history.Held && m.Request == r.N }) {
			n++
		}
	}
	for _, s := range h.Statements {
		if s.Fault != "" || s.Hold != "" {
			n++
		}
	}
	return n
}
