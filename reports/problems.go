package reports

import (
	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

// shownProblems bounds the problems that the page and the summary spell out.
const shownProblems = 30

// A card is a problem with the entries of its trials.
type card struct {
	result.Problem
	Entries []*entry
	// Causes has the commonest first.
	Causes []*cause
}

// A cause is one reason for a problem, or a warning, in the words of Example, the first trial to have it.
type cause struct {
	result.Finding
	Example *entry
	Entries []*entry
}

// Name, Lines and KnownElsewhere are as on the terminal.
func (c *card) Name() string           { return phrase.Harm(c.Operation, c.Harm) }
func (c *card) Lines() string          { return phrase.Code(c.Code) }
func (c *card) KnownElsewhere() string { return phrase.KnownElsewhere(c.Problem) }

// IsNew reports whether it fails the run.
func (c *card) IsNew() bool { return c.State == result.New }

func cardsOf(problems []result.Problem, entries []*entry) (cards []*card) {
	at := func(trials []int) (some []*entry) {
		for _, i := range trials {
			some = append(some, entries[i])
		}
		return some
	}
	for _, p := range problems {
		c := &card{Problem: p, Entries: at(p.Trials)}
		for _, one := range p.Causes {
			c.Causes = append(c.Causes, &cause{Finding: one.Finding, Example: entries[one.Trials[0]], Entries: at(one.Trials)})
		}
		cards = append(cards, c)
	}
	return cards
}

// findings returns a trial's findings, worst first.
func (e *entry) findings(strict bool) []result.Finding { return problem.Findings(e.Trial, strict) }

// warningsOf groups the findings that are no problems by their rules.
func warningsOf(entries []*entry, strict bool) (warnings []*cause) {
	known := map[[2]string]*cause{}
	for _, e := range entries {
		for _, f := range e.Findings {
			if f.Weighs(strict) {
				continue
			}
			key := [2]string{f.Rule, f.Waived}
			if known[key] == nil {
				known[key] = &cause{Finding: f, Example: e}
				warnings = append(warnings, known[key])
			}
			known[key].Entries = appendOnce(known[key].Entries, e)
		}
	}
	return warnings
}

// Shown returns the problems that are spelled out, and Unshown how many others there are.
func (o *overview) Shown() []*card { return o.Cards[:min(len(o.Cards), shownProblems)] }

func (o *overview) Unshown() int { return len(o.Cards) - len(o.Shown()) }

// ProblemCount counts the problems by their states.
func (o *overview) ProblemCount() string { return phrase.Problems(o.Problems) }
