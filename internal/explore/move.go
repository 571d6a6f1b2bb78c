package explore

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/trial"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// move is one thing that can go wrong: a fault or a hold on a request, or a step between deliveries.
type move struct {
	name string
	step plan.Step
	// cost puts the moves that real incidents are most often made of first.
	cost float64
	traits
}

type traits uint

const (
	// alone marks a close relative of another move, which is tried only as a single fault.
	alone traits = 1 << iota
	// hides marks a move after which the target cannot know whether it committed.
	hides
	// executes marks a move that makes no difference of its own to a request that is only replayed.
	executes
	// overlaps marks a move that keeps an attempt open while others are made.
	overlaps
	late
	declines
	stalls
	lasts
	jumps
	expires
	// calls marks a move that is a delivery of its own kind, and so needs none before it.
	calls
)

func (t traits) has(some traits) bool { return t&some != 0 }

func (m move) between() bool { return m.step.Fault == "" && m.step.Hold == "" }

func fault(f plan.Fault, cost float64, traits traits) move {
	return move{string(f), plan.Step{Fault: f}, cost, traits}
}

func hold(name string, gate plan.Gate, cost float64, traits traits, then ...plan.Step) move {
	return move{name, plan.Step{Hold: gate, Then: then}, cost, traits}
}

// writeMoves lists what can happen to an attempt.
func writeMoves(run *trial.Run) []move {
	kill, race := plan.Step{Kill: plan.Sender}, plan.Step{Deliver: plan.Other}
	moves := []move{
		fault(plan.Reset, 0, hides),
		fault(plan.Throttle, 0, 0),
		fault(plan.Unavailable, 0, 0),
		hold("kill-after-commit", plan.AfterCommit, 0.3, hides, kill),
		fault(plan.BadGateway, 0.4, hides),
		fault(plan.Error, 0.4, hides|executes),
		{"reset-throughout", plan.Step{Fault: plan.Reset, Throughout: true}, 0.6, hides | lasts},
		fault(plan.LoseRequest, 0.5, executes),
		fault(plan.Decline, 0.5, executes|declines),
		hold("kill-before-commit", plan.BeforeKey, 0.6, executes, kill),
		fault(plan.LateWithKey, 0.6, hides|executes|late|overlaps),
		fault(plan.Late, 0.8, hides|executes|late|overlaps),
		hold("race-after-key", plan.AfterKey, 0.8, overlaps, race),
		hold("race-before-key", plan.BeforeKey, 1, alone|overlaps, race),
		hold("race-after-commit", plan.AfterCommit, 1, alone|overlaps, race),
		hold("term-after-commit", plan.AfterCommit, 1, alone|hides, plan.Step{Terminate: plan.Sender}),
		fault(plan.Close, 1, alone|hides),
		fault(plan.CutBody, 1, alone|hides),
		fault(plan.Hang, 1, alone|hides),
	}
	if pause, why := run.Stall(); why == "" {
		moves = append(moves, hold("pause", plan.BeforeKey, 1, overlaps|stalls,
			plan.Step{Pause: plan.Sender}, plan.Step{Advance: yamlfile.Duration(pause)}, plan.Step{Retry: plan.Other}, plan.Step{Resume: plan.Sender}))
	}
	return moves
}

// keyless leaves out the moves that need a key, a response's body, or an error for what was taken.
func keyless(writes []move) []move {
	return slices.DeleteFunc(slices.Clone(writes), func(m move) bool {
		return slices.Contains([]plan.Fault{plan.Error, plan.BadGateway, plan.CutBody, plan.LateWithKey}, m.step.Fault)
	})
}

// declaredMoves lists the faults that a request's own peer has for it.
func declaredMoves(h *history.History, r *history.Request) (moves []move) {
	for _, d := range plan.Declarations() {
		turn, fits := d.Fits(h, r)
		if !fits {
			continue
		}
		m := fault(d.Fault, d.Rarity, 0)
		for trait, has := range map[traits]bool{declines: d.Declines, executes: d.OnCommit, alone: d.Rarity == 1} {
			if has {
				m.traits |= trait
			}
		}
		if d.OnTurn {
			m = m.inTurn(turn)
		}
		moves = append(moves, m)
	}
	return moves
}

func lookupMoves() []move {
	return []move{
		{"lookup-unavailable", plan.Step{Fault: plan.Unavailable, Lookups: true}, 0.1, 0},
		{"lookup-reset", plan.Step{Fault: plan.Reset, Lookups: true}, 0.4, 0},
		{"lookup-throttle", plan.Step{Fault: plan.Throttle, Lookups: true}, 0.5, 0},
		{"lookups-down", plan.Step{Fault: plan.Unavailable, Lookups: true, Throughout: true}, 0.5, lasts},
	}
}

// betweenMoves lists what can happen between two deliveries.
func betweenMoves(run *trial.Run) []move {
	target, retention := &run.Config.Target, run.Config.Retention()
	moves := []move{{"again", plan.Step{Deliver: "a"}, 0.9, 0}}
	if target.Recover != nil {
		moves = append(moves, move{"recover", plan.Step{Do: plan.Recover}, 0.7, 0})
	}
	if target.Webhook.Path != "" {
		moves = append(moves, move{"webhooks-again", plan.Step{Webhooks: plan.Again}, 0.7, 0})
	}
	moves = append(moves, move{"later", plan.Step{Advance: yamlfile.Duration(run.WithinRetention())}, 0.8, jumps})
	if horizon := time.Duration(target.RetryHorizon); retention > 0 && (horizon == 0 || horizon > retention) {
		moves = append(moves, move{"expiry", plan.Step{Advance: yamlfile.Duration(trial.Past(retention))}, 0.4, jumps | expires})
	}
	return moves
}

// callerMoves lists what can happen between a target without a destination and its caller.
func callerMoves(run *trial.Run) []move {
	if run.Config.HasDestination() {
		return nil
	}
	target := &run.Config.Target
	moves := []move{{"lose-reply", plan.Step{Deliver: "a", Lose: plan.Reply}, 0, calls}, {"other-worker", plan.Step{Deliver: "b"}, 0.5, 0}}
	if target.Deliver.Method != "" {
		moves = append(moves, move{"hang-up", plan.Step{Deliver: "a", Lose: plan.Connection}, 0.3, calls})
	}
	if run.NoRace() == "" {
		moves = append(moves, move{"race", plan.Step{Deliver: "a", With: &plan.Step{Deliver: "b"}}, 0.2, calls})
	}
	if target.LongLived() {
		moves = append(moves, move{"restart", plan.Step{Kill: "a"}, 0.6, 0})
	}
	return moves
}

// on aims a move at the write that a request is an attempt at, or at the route of one that the clean run did not make.
func (m move) on(r history.Request, writes int) move {
	switch {
	case r.Write == 0:
		m.step.Route = r.Route
		m.name += "@" + strings.Trim(strings.NewReplacer(" /", "-", "/", "-", "{", "", "}", "").Replace(strings.ToLower(r.Route)), "-")
	case writes > 1:
		m.step.Write = r.Write
		m.name += fmt.Sprint("@", r.Write)
	}
	return m
}

// schedule is moves in the order in which they happen.
type schedule []move

func (s schedule) String() string {
	var names []string
	for _, m := range s {
		names = append(names, m.name)
	}
	return strings.Join(names, "+")
}

func (s schedule) count(some traits) int {
	return len(slices.DeleteFunc(slices.Clone(s), func(m move) bool { return !m.has(some) }))
}

// fair reports whether a correct integration can be safe under the schedule.
func (s schedule) fair(realClock bool) bool {
	switch {
	case s.count(late) > 0 && s.count(jumps|stalls) > 0:
		return false // no request stays in flight for hours
	case s.count(declines) > 0 && s.count(overlaps) > 0:
		return false // the cause of a decline would stop the attempt that overlaps it too
	case s.count(stalls) > 0 && s.count(stalls|jumps) > s.count(expires)+1:
		return false // together they could outlast a key while a request is held
	case realClock && s.count(expires) > 0 && s.count(overlaps) > 0:
		return false // the shortened retention could run out while a request is held
	}
	return s.count(lasts) <= 1 && s.count(jumps) <= 2
}

// plan sets the faults up to the first step between deliveries, delivers until they have had their turn, and so on.
func (s schedule) plan() *plan.Plan {
	p := &plan.Plan{Version: plan.Version}
	next := plan.Step{Deliver: "a"}
	deliver := func(faults int) {
		for range max(faults, 1) {
			p.Steps, next = append(p.Steps, next), plan.Step{Retry: "a"}
		}
	}
	for len(s) > 0 && s[0].step.Do == plan.Lag {
		p.Steps, s = append(p.Steps, s[0].step), s[1:]
	}
	var prompt *move
	for {
		faults := slices.IndexFunc(s, move.between)
		if faults < 0 {
			faults = len(s)
		}
		for _, m := range s[:faults] {
			// The first fault on a write must fire, unless something before it may have changed what is sent.
			onWrites := slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return step.Selects() && !step.Lookups })
			m.step.Optional = !onWrites && (m.step.Lookups || len(p.Steps) > 0)
			p.Steps = append(p.Steps, m.step)
		}
		switch {
		case prompt == nil && faults == 0 && len(s) > 0 && s[0].has(calls):
		case prompt == nil:
			deliver(faults)
		case prompt.has(jumps): // a duplicate may come at any time, even after success
			p.Steps, next = append(p.Steps, prompt.step), plan.Step{Deliver: "a"}
			deliver(faults)
		case prompt.step.Kill != "":
			p.Steps = append(p.Steps, prompt.step, plan.Step{Deliver: "a"})
		default:
			for range max(faults, 1) {
				p.Steps = append(p.Steps, prompt.step)
			}
		}
		if faults == len(s) {
			return p
		}
		prompt, s = &s[faults], s[faults+1:]
	}
}

// kind is the move's name without what it is aimed at.
func (m move) kind() string {
	kind, _, _ := strings.Cut(m.name, "@")
	return kind
}
