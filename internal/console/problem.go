package console

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// tellProblem tells a new problem with each of its causes. One that is known or waived gets a few lines.
func (c *Console) tellProblem(r *result.Report, p result.Problem) {
	first := p.Causes[0]
	example := r.Trials[first.Trials[0]]
	verdict, heading := result.Fail, "FAIL"
	text := headline(example, first.Finding)
	if p.Effect != "" {
		text += labelled("Problem: ", phrase.Harm(p.Operation, p.Harm)+", in "+phrase.Counted(len(p.Trials), "trial"))
	}
	text += labelled("Code: ", phrase.Code(p.Code)) + labelled("", phrase.KnownElsewhere(p))
	if p.State != result.New {
		verdict, heading = result.Inconclusive, strings.ToUpper(string(p.State))
		text += labelled("Waived: ", first.Finding.Waived) + labelled("Rerun: ", example.Rerun) + also(titles(r, p.Trials), example.Title())
	} else {
		text += account(example, first.Finding) + also(titles(r, first.Trials), example.Title())
		for _, cause := range p.Causes[1:] {
			text += otherCause(r, cause)
		}
	}
	c.Printf("\n%s %s", c.paint(verdict, heading), strings.TrimRight(text, "\n"))
}

func otherCause(r *result.Report, cause result.Cause) string {
	t, f := r.Trials[cause.Trials[0]], cause.Finding
	return indent("Another cause, in " + headline(t, f) + account(t, f) + also(titles(r, cause.Trials), t.Title()))
}

func titles(r *result.Report, trials []int) (all []string) {
	for _, i := range trials {
		if title := r.Trials[i].Title(); len(all) == 0 || all[len(all)-1] != title { // repeats are next to each other
			all = append(all, title)
		}
	}
	return all
}

// also lists the names but the one that has been told.
func also(names []string, told string) string {
	return labelled("Also: ", phrase.Some(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == told })))
}

var (
	inMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	inProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotate writes a new problem as the workflow command that GitHub shows beside its line of code.
func (c *Console) annotate(r *result.Report, p result.Problem) {
	f := p.Causes[0].Finding
	message := inMessage.Replace(Plain(strings.TrimSpace(f.Message + "\n" + labelled("", f.Observed) + labelled("Fix: ", f.Mend))))
	title := "title=" + inProperty.Replace(plain("retrydrill: "+phrase.Harm(p.Operation, p.Harm)))
	if len(p.Code) == 0 {
		c.Printf("::error %s::%s", title, message)
	}
	for _, line := range p.Code {
		file := inRepository(filepath.Join(filepath.Dir(r.Run.Config), line.File))
		c.Printf("::error file=%s,line=%s,%s::%s", inProperty.Replace(plain(file)), strconv.Itoa(line.Line), title, message)
	}
}

// inRepository returns a path from the root of GitHub's checkout, where a step may run in any folder.
func inRepository(path string) string {
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
