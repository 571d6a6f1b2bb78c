package reports

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// GitHub drops a step's summary beyond 1 MiB. This leaves room for what else the step appends.
const summaryLimit = 512 << 10

var signs = map[result.Verdict]string{result.Fail: "❌", result.Inconclusive: "⚠️", result.Pass: "✅", result.Skipped: "➖"}

// A summary takes whole pieces of Markdown until one does not fit, so that the cut never falls inside a block.
type summary struct {
	text bytes.Buffer
	cut  bool
}

func (s *summary) add(piece string) {
	s.cut = s.cut || s.text.Len()+len(piece) > summaryLimit
	if !s.cut {
		s.text.WriteString(piece)
	}
}

func writeSummary(w *bufio.Writer, o *overview) error {
	var s summary
	s.add(fmt.Sprintf("## %s retrydrill: %s\n\n", signs[o.Verdict], prose(o.VerdictLine())))
	s.facts(o.Run)
	if o.Error != "" {
		s.add("The run did not finish:\n\n" + fenced(o.Error) + "\n")
	}
	if len(o.Trials) > 0 {
		s.totals(o)
		s.problems(o)
		s.questions(o.Questions)
	}
	s.list("Notes on the run", "**Note:** ", o.Notes)
	s.caveats(o)
	s.scenarios(o.Scenarios)
	s.list("Writes", "Trials were aimed at ", o.Writes())
	s.exploration(o.Exploration)
	s.model(o.Model)
	if s.cut {
		s.text.WriteString("\nThe summary is cut here to fit its size limit.\n")
	}
	s.text.WriteString("\nOpen `index.html` for each trial's sequence diagram, requests and logs.\n")
	_, err := s.text.WriteTo(w)
	return err
}

func (s *summary) facts(run result.Run) {
	if run.Config == "" {
		return
	}
	s.add("Config " + code(run.Config) + ", against " + prose(strings.Join(run.Destinations, ", ")))
	if run.Shard.Count > 0 {
		s.add(fmt.Sprintf(", shard %d/%d", run.Shard.Index, run.Shard.Count))
	}
	s.add(".\n\n")
}

func (s *summary) totals(o *overview) {
	t, reconcile := o.Totals, "not observed"
	if len(t.Reconciled) > 0 {
		reconcile = "median " + duration(t.Median()) + ", longest " + duration(t.Longest())
	}
	s.add("| Trials run | Effects | Extra effects | Left unfinished | Left unknown | Time to reconcile |\n|---|--:|--:|--:|--:|---|\n")
	s.add(fmt.Sprintf("| %s (%s) | %s | %s | %s | %s | %s |\n\n", phrase.Number(o.Ran()), o.RanTally(),
		phrase.Number(t.Effects), phrase.Number(t.Extra), phrase.Number(t.Unfinished), phrase.Number(t.Unknown), reconcile))
}

func (s *summary) problems(o *overview) {
	for _, c := range o.Shown() {
		first, sign := c.Causes[0], signs[result.Fail]
		if !c.IsNew() {
			sign = signs[result.Skipped] + " " + capitalised(string(c.State)) + ":"
		}
		if c.Operation != "" {
			sign += " " + prose(c.Operation) + ":"
		}
		piece := fmt.Sprintf("### %s %s (%s)\n\n", sign, prose(c.Message), code(c.Rule))
		if c.Effect != "" || c.Operation != "" {
			piece += item("", "Problem", c.Name())
		}
		piece += item("", "Code", c.Lines()) + item("", "New", c.KnownElsewhere()) + item("", "Waived", first.Waived) + "- **Seen in:** " + names(c.Entries) + "\n"
		if !c.IsNew() {
			s.add(piece + "\n")
			continue
		}
		piece += account("", first)
		for _, other := range c.Causes[1:] {
			piece += "- **Another cause**, in " + names(other.Entries) + "\n" + account("  ", other)
		}
		if piece += "\n"; first.Example.Rerun != "" {
			piece += fenced(first.Example.Rerun) + "\n"
		}
		s.add(piece)
	}
	if o.Unshown() > 0 {
		s.add("And " + phrase.Counted(o.Unshown(), "more problem") + ".\n\n")
	}
}

func account(indent string, c *cause) string {
	return item(indent, "Aimed at", c.Example.Write) + item(indent, "Observed", c.Observed) + item(indent, "Likely cause", c.Inferred) +
		item(indent, "Fix", c.Mend) + item(indent, "Not waived", c.NotWaived)
}

// item returns a line of a list, or nothing for an empty text.
func item(indent, label, text string) string {
	if text == "" {
		return ""
	}
	return indent + "- **" + label + ":** " + prose(text) + "\n"
}

func (s *summary) questions(questions []*question) {
	for _, q := range questions {
		piece := fmt.Sprintf("### ❓ %s (%s)\n\n", prose(q.Text), phrase.Counted(len(q.Entries), "trial"))
		piece += "- **Observed:** " + prose(q.Observed) + "\n- **Seen in:** " + names(q.Entries) + "\n\n"
		for _, a := range q.Answers() {
			piece += "#### " + prose(a.If) + "\n\n" + configBlock(a.Lines) + "\n"
		}
		if q.Example.Rerun != "" {
			piece += "To see it again:\n\n" + fenced(q.Example.Rerun) + "\n"
		}
		s.add(piece)
	}
}

func (s *summary) caveats(o *overview) {
	var lines []string
	for _, n := range o.Caveats() {
		lines = append(lines, "- **"+capitalised(n.Kind)+":** "+prose(n.Text())+" — "+names(n.Entries)+"\n")
	}
	s.section("Caveats", lines)
}

func (s *summary) scenarios(scenarios []*scenario) {
	if len(scenarios) == 0 {
		return
	}
	lines := []string{"| Scenario | Trials |\n|---|---|\n"}
	for _, row := range scenarios {
		lines = append(lines, fmt.Sprintf("| %s %s | %s |\n", signs[row.Worst.Verdict], code(row.Name), row.Tally))
	}
	s.section("Scenarios", lines)
}

func (s *summary) exploration(e *result.Exploration) {
	if e == nil {
		return
	}
	var lines []string
	for _, text := range e.Covered {
		lines = append(lines, "- **Covered:** "+prose(text)+"\n")
	}
	for _, text := range e.NotCovered {
		lines = append(lines, "- **Not covered:** "+prose(text)+"\n")
	}
	s.section("Exploration", lines)
}

func (s *summary) model(yaml string) {
	if yaml != "" {
		s.add("<details>\n<summary>What the clean runs showed</summary>\n\n" + configBlock(yaml) + "\n</details>\n")
	}
}

// list starts each text with a label, since prose is not safe at the start of a line.
func (s *summary) list(title, label string, texts []string) {
	var lines []string
	for _, text := range texts {
		lines = append(lines, "- "+label+prose(text)+"\n")
	}
	s.section(title, lines)
}

func (s *summary) section(title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	s.add("### " + title + "\n\n")
	for _, line := range lines {
		s.add(line)
	}
	s.add("\n")
}

func names(entries []*entry) string {
	const named = 6
	var labels []string
	for _, e := range entries[:min(len(entries), named)] {
		labels = append(labels, code(e.Label))
	}
	text := strings.Join(labels, ", ")
	if len(entries) > named {
		text += " and " + phrase.Number(len(entries)-named) + " more"
	}
	return text
}
