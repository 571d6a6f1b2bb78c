package explore

import (
	"fmt"

	"github.com/retrydrill/retrydrill/internal/result"
)

func (s *Search) coverage(stopped bool) result.Exploration {
	var e result.Exploration
	advice, deeperAdvice := "raise --trials", "raise --trials, or try another --seed"
	if stopped {
		advice, deeperAdvice = "the run was stopped", "the run was stopped"
	}
	var left [deepest + 1]int
	for _, c := range s.waiting {
		left[len(c.schedule)]++
	}
	deeper, longest, deeperLeft := 0, 0, 0
	for depth := 1; depth <= deepest; depth++ {
		tried := s.tried[depth]
		if depth > 2 {
			deeper, deeperLeft = deeper+tried, deeperLeft+left[depth]
			if tried > 0 {
				longest = depth
			}
			continue
		}
		what := []string{1: "single faults", 2: "pairs"}[depth]
		e.Covered = append(e.Covered, fmt.Sprintf("%d of %d %s", tried, tried+left[depth], what))
		if left[depth] > 0 {
			e.NotCovered = append(e.NotCovered, fmt.Sprintf("%d %s: %s", left[depth], what, advice))
		}
	}
	if deeper > 0 {
		e.Covered = append(e.Covered, fmt.Sprintf("%d deeper schedules, of up to %d steps", deeper, longest))
	}
	e.Covered = append(e.Covered, fmt.Sprintf("%d schedules skipped, which cannot differ from one that ran", s.same))
	if deeperLeft > 0 {
		e.NotCovered = append(e.NotCovered, fmt.Sprintf("%d or more deeper schedules: %s", deeperLeft, deeperAdvice))
	}
	if len(s.failures) > 0 {
		e.NotCovered = append(e.NotCovered, fmt.Sprintf("what follows the %d schedules that did not pass", len(s.failures)))
	}
	if _, why := s.Run.Stall(); why != "" {
		e.NotCovered = append(e.NotCovered, "pauses: "+why)
	}
	if len(s.Run.Known.Store.Points) > 0 {
		e.NotCovered = append(e.NotCovered, "a fault at a statement after another fault")
	}
	e.NotCovered = append(e.NotCovered,
		"a second operation, changed parameters, crowded lists, long outages and a database that is down: retrydrill run has these",
		"a closed connection, a cut body, a hang and SIGTERM together with other faults: a reset and SIGKILL stand for them")
	return e
}
