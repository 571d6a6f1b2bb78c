package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/result"
)

// group is one thing to tell, and the trials that it holds for.
type group struct {
	verdict       result.Verdict
	heading, text string
	names         []string
}

type groups struct {
	ordered []*group
	byKey   map[string]*group
}

func (g *groups) add(key, name string, first group) {
	key = first.heading + key
	if g.byKey[key] == nil {
		g.byKey[key] = &first
		g.ordered = append(g.ordered, &first)
	}
	if found := g.byKey[key]; !slices.Contains(found.names, name) {
		found.names = append(found.names, name)
	}
}

// Summary tells each cause once, the failures last so that they stay on the screen, and then the verdict.
func (c *Console) Summary(r *result.Report, notes []string) {
	if c.bar != nil {
		_, _ = c.bar.Clear(), c.bar.Exit()
		c.bar = nil
	}
	all, counts := gather(r)
	for _, heading := range []string{"SKIP", "WAIVED", "WARN", "INCONCLUSIVE", "FAIL"} {
		for _, g := range all {
			if g.heading == heading {
				c.tell(g)
			}
		}
	}
	for _, note := range notes {
		c.Printf("\nNOTE %s", plain(note))
	}
	if r.Exploration != nil {
		c.Printf("\nCovered:\n%s", indent(strings.Join(r.Exploration.Covered, "\n")))
		c.Printf("Not covered:\n%s", strings.TrimRight(indent(strings.Join(r.Exploration.NotCovered, "\n")), "\n"))
	}
	verdict := strings.ToUpper(string(r.Verdict))
	if r.Error != "" {
		verdict = "NOT FINISHED"
	}
	c.Printf("\n%s: %d passed, %d failed, %d inconclusive, %d skipped in %.1f s", c.paint(r.Verdict, verdict),
		counts[result.Pass], counts[result.Fail], counts[result.Inconclusive], counts[result.Skipped], r.Run.Ms/1000)
}

func gather(r *result.Report) ([]*group, map[result.Verdict]int) {
	all, counts := groups{byKey: map[string]*group{}}, map[result.Verdict]int{}
	for _, t := range r.Trials {
		counts[t.Verdict]++
		failed := slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return f.Counts(false) })
		for _, f := range t.Findings {
			g := group{verdict: result.Inconclusive, heading: heading(f)}
			if f.Counts(r.Run.Strict) {
				g.verdict, g.heading = result.Fail, "FAIL"
			}
			if failed && f.Severity == result.Warning { // it only explains the violation, and the report has it
				continue
			}
			if all.byKey[g.heading+f.Rule+f.Cause] == nil {
				g.text = finding(t, f)
			}
			all.add(f.Rule+f.Cause, t.Name(), g)
		}
		g := group{verdict: t.Verdict, heading: strings.ToUpper(string(t.Verdict)), text: plain(t.Name()) + ":\n" + indent(t.Reason)}
		switch {
		case t.Reason == "" || t.Reason == r.Error || failed:
			continue
		case t.Verdict == result.Skipped:
			g.heading, g.text = "SKIP", plain(t.Name()+": "+t.Reason)+"\n"
		case t.Waived != "":
			g.heading, g.text = "WAIVED", g.text+indent("Waived: "+t.Waived)
		case t.Rerun != "":
			g.text += indent("Rerun: " + t.Rerun)
		}
		gist, _, _ := strings.Cut(t.Reason, "\n")
		all.add(gist, t.Name(), g)
	}
	return all.ordered, counts
}

func (c *Console) tell(g *group) {
	const named = 6
	text := g.text
	if others := g.names[1:]; len(others) > named {
		text += indent(fmt.Sprintf("Also: %s, and %d more", strings.Join(others[:named], ", "), len(others)-named))
	} else if len(others) > 0 {
		text += indent("Also: " + strings.Join(others, ", "))
	}
	c.Printf("\n%s %s", c.paint(g.verdict, g.heading), strings.TrimRight(text, "\n"))
}
