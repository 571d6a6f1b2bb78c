package console

import (
	"fmt"
	"os"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Summary tells each thing once, the problems and questions late so that they stay on the screen, and then the verdict.
func (c *Console) Summary(r *result.Report) {
	if c.bar != nil {
		_, _ = c.bar.Clear(), c.bar.Exit()
		c.bar = nil
	}
	all := groupTrials(r)
	for _, heading := range []string{"SKIP", "NOTE", "WAIVED", "WARN", "INCONCLUSIVE"} {
		for _, g := range all {
			if g.heading == heading {
				c.tell(g)
			}
		}
	}
	for _, note := range r.Notes {
		c.Printf("\nNOTE %s", plain(note))
	}
	if r.Exploration != nil {
		c.Printf("\nCovered:\n%s", indent(strings.Join(r.Exploration.Covered, "\n")))
		c.Printf("Not covered:\n%s", strings.TrimRight(indent(strings.Join(r.Exploration.NotCovered, "\n")), "\n"))
	}
	problems := problem.List(r)
	for _, state := range []result.State{result.Waived, result.Known, result.New} {
		for _, p := range problems {
			if p.State != state {
				continue
			}
			if c.tellProblem(r, p); state == result.New && os.Getenv("GITHUB_ACTIONS") == "true" {
				c.annotate(r, p)
			}
		}
	}
	c.ask(r)
	c.tellVerdict(r, problems)
}

func (c *Console) tell(g *group) {
	text := g.text
	if g.notes != nil {
		text = plain(g.names[0]+": "+phrase.Join(g.notes)) + "\n"
	}
	text += also(g.names, g.names[0])
	c.Printf("\n%s %s", c.paint(g.verdict, g.heading), strings.TrimRight(text, "\n"))
}

func (c *Console) tellVerdict(r *result.Report, problems []result.Problem) {
	verdict := strings.ToUpper(string(r.Verdict))
	if r.Error != "" {
		verdict = "NOT FINISHED"
	}
	counts := map[result.Verdict]int{}
	for _, t := range r.Trials {
		counts[t.Verdict]++
	}
	line := fmt.Sprintf("%d passed, %d failed, %d inconclusive, %d skipped in %.1f s",
		counts[result.Pass], counts[result.Fail], counts[result.Inconclusive], counts[result.Skipped], r.Run.Ms/1000)
	line = phrase.Clauses(line, phrase.Problems(problems), phrase.Questions(r), phrase.NotRun(r), plain(phrase.Promise(r)))
	c.Printf("\n%s: %s", c.paint(r.Verdict, verdict), line)
}
