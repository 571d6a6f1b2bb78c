package console

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Summary tells each cause once, the failures and questions late so that they stay on the screen, and then the verdict.
func (c *Console) Summary(r *result.Report) {
	if c.bar != nil {
		_, _ = c.bar.Clear(), c.bar.Exit()
		c.bar = nil
	}
	all := groupTrials(r)
	for _, heading := range []string{"SKIP", "NOTE", "WAIVED", "WARN", "INCONCLUSIVE", "FAIL"} {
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
	c.ask(r)
	c.tellVerdict(r)
}

func (c *Console) tell(g *group) {
	const named = 6
	text := g.text
	if g.notes != nil {
		text = plain(g.names[0]+": "+phrase.Join(g.notes)) + "\n"
	}
	if others := g.names[1:]; len(others) > named {
		text += indent(fmt.Sprintf("Also: %s, and %d more", strings.Join(others[:named], ", "), len(others)-named))
	} else if len(others) > 0 {
		text += indent("Also: " + strings.Join(others, ", "))
	}
	c.Printf("\n%s %s", c.paint(g.verdict, g.heading), strings.TrimRight(text, "\n"))
}

func (c *Console) tellVerdict(r *result.Report) {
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
	line = phrase.Clauses(line, phrase.Questions(r), phrase.NotRun(r), plain(phrase.Promise(r)))
	c.Printf("\n%s: %s", c.paint(r.Verdict, verdict), line)
}
