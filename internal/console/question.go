package console

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// ask puts each question of a run once, with the command that reruns the trial whose observation it shows.
func (c *Console) ask(r *result.Report) {
	for _, q := range result.Questions(r.Trials) {
		text := fmt.Sprintf("%s (%s)\n", plain(q.Text), phrase.Counted(len(q.Trials), "trial")) +
			readings(q.Question) + labelled("Rerun: ", r.Trials[q.Trials[0]].Rerun)
		c.Printf("\n%s %s", c.paint(result.Inconclusive, "QUESTION"), strings.TrimRight(text, "\n"))
	}
}

// readings tells what was observed, and how to answer either way.
func readings(q result.Question) string { return labelled("", q.Observed) + indent(phrase.Answers(q)) }
