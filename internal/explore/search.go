// Package explore searches for fault schedules that break a target, and shrinks those that do.
package explore

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/plan"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/trial"
)

const (
	deepest = 7
	// batch is how many deeper schedules are chosen at a time. It does not depend on the jobs, so neither does the search.
	batch = 32
	// maxWaiting bounds the memory of a long search; the costliest schedules are dropped.
	maxWaiting = 20_000
)

// Search is one exploration.
type Search struct {
	Run      *trial.Run
	Scenario string
	// Budget is how many schedules to try, at most. Repeating and shrinking a failure come on top.
	Budget int
	Seed   int64
	Strict bool
	// Dir is where plans are saved.
	Dir string
	// Go runs a function when a job is free, Record takes each trial, and Replay gives the command for a saved plan.
	Go     func(func())
	Record func(result.Trial) (kept result.Trial)
	Replay func(path string) string

	random   *rand.Rand
	waiting  []candidate
	known    map[string]bool
	tried    [deepest + 1]int
	spent    int
	same     int
	failures []failure
}

// Outcome is what a Search found.
type Outcome struct {
	result.Exploration
	// Failures replaces recorded trials, by position: with the shrunk trial, or just with a command to replay it.
	Failures map[int]result.Trial
	Notes    []string
}

type candidate struct {
	schedule
	cost float64
}

// Explore tries all single faults, then pairs, then seeded deeper schedules. Where the pairs alone would use up
// the budget, the likeliest are tried and a third of it is kept for going deeper.
func (s *Search) Explore(ctx context.Context, clean result.Trial) (Outcome, error) {
	s.random, s.known = rand.New(rand.NewPCG(uint64(s.Seed), 0)), map[string]bool{}
	s.grow(nil, clean)
	s.try(ctx, s.take(s.Budget, func(c candidate) bool { return len(c.schedule) == 1 }))
	s.try(ctx, s.take(s.Budget*2/3-s.spent, func(c candidate) bool { return len(c.schedule) == 2 }))
	for ctx.Err() == nil && s.spent < s.Budget && len(s.waiting) > 0 {
		next := s.take(min(batch, s.Budget-s.spent), func(candidate) bool { return true })
		for i := 3; i < len(next); i += 4 {
			next[i] = s.lengthen(next[i])
		}
		s.try(ctx, next)
	}
	outcome := Outcome{Exploration: s.coverage(ctx.Err() != nil), Failures: map[int]result.Trial{}}
	return outcome, s.explain(ctx, &outcome)
}

// take removes the cheapest waiting schedules that match.
func (s *Search) take(most int, match func(candidate) bool) (taken []schedule) {
	slices.SortStableFunc(s.waiting, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	s.waiting = slices.DeleteFunc(s.waiting[:min(len(s.waiting), maxWaiting)], func(c candidate) bool {
		if len(taken) >= most || !match(c) {
			return false
		}
		taken = append(taken, c.schedule)
		return true
	})
	return taken
}

// lengthen adds a few faults at once, since one long schedule tries many orders. The short one waits again.
func (s *Search) lengthen(short schedule) schedule {
	last := short[len(short)-1]
	if last.between() || last.step.Lookups || last.step.OnStatement() {
		return short
	}
	moves := slices.DeleteFunc(writeMoves(s.Run), func(m move) bool { return m.has(alone | executes | overlaps | lasts) })
	long := slices.Clone(short)
	for n := 2 + s.random.IntN(3); n > 0 && len(long) < deepest; n-- {
		m := moves[s.random.IntN(len(moves))]
		m.step.Write, m.step.Route = last.step.Write, last.step.Route
		m.name += last.name[len(last.kind()):]
		long = append(long, m)
	}
	if s.known[long.String()] || !long.fair(s.Run.Config.Target.Clock == config.Real) {
		return short
	}
	s.known[long.String()] = true
	s.wait(short)
	return long
}

func (s *Search) try(ctx context.Context, schedules []schedule) {
	// A level can be long, and only so many histories are kept in memory at a time.
	for chunk := range slices.Chunk(schedules, 8*batch) {
		trials := make([]result.Trial, len(chunk))
		var running sync.WaitGroup
		for i, sched := range chunk {
			if ctx.Err() != nil {
				break
			}
			s.spent++
			position := s.spent
			running.Add(1)
			s.Go(func() {
				defer running.Done()
				if t, finished := s.play(ctx, sched.String(), sched.plan(), 0); finished {
					t.Position = position
					trials[i] = s.Record(t)
					if t.Verdict == result.Pass {
						trials[i] = t // with the history that longer schedules grow from
					}
				}
			})
		}
		running.Wait()
		for i, t := range trials {
			if t.Verdict == "" { // the run was stopped first
				s.wait(chunk[i])
				continue
			}
			s.tried[len(chunk[i])]++
			switch t.Verdict {
			case result.Pass:
				s.grow(chunk[i], t)
			case result.Fail, result.Inconclusive:
				s.failures = append(s.failures, failure{t, len(chunk[i])})
			case result.Skipped:
			}
		}
	}
}

func (s *Search) play(ctx context.Context, name string, p *plan.Plan, repeat int) (_ result.Trial, finished bool) {
	t := s.Run.Begin(ctx, trial.Label{Scenario: s.Scenario, Variant: name, Story: p.Story, Repeat: repeat})
	t.Follow(p)
	outcome := t.Finish().Result()
	outcome.Repeat = 0
	return outcome, !t.Interrupted()
}

// grow queues what can follow a schedule that has run. One whose faults did not all fire equals a shorter one.
func (s *Search) grow(sched schedule, t result.Trial) {
	if len(sched) == deepest || fired(t.History) < len(slices.DeleteFunc(slices.Clone(sched), move.between)) {
		return
	}
	longer, same := extend(s.Run, sched, t.History)
	s.same += same
	for _, next := range longer {
		if !s.known[next.String()] && sched.count(alone) == 0 {
			s.known[next.String()] = true
			s.wait(next)
		}
	}
}

func (s *Search) wait(sched schedule) {
	cost := 0.8*float64(len(sched)) + s.random.Float64()/2
	for _, m := range sched {
		cost += m.cost
	}
	// Harm needs a commit that the target does not know of, and most often it is the first thing to go wrong.
	if first := sched[slices.IndexFunc(sched, func(m move) bool { return m.step.Do != plan.Lag })]; !first.has(hides) {
		cost++
	}
	s.waiting = append(s.waiting, candidate{sched, cost})
}
