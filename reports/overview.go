package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

// verdicts lists the verdicts, worst first.
var verdicts = []result.Verdict{result.Fail, result.Inconclusive, result.Pass, result.Skipped}

// An overview is what the formats say of a run as a whole.
type overview struct {
	*result.Report
	Entries   []*entry
	Tally     tally
	Scenarios []*scenario
	Totals    totals
	// Cards and Warnings divide the findings between them.
	Cards     []*card
	Warnings  []*cause
	Questions []*question
}

// An entry is a trial under a label that no other trial of the report has.
type entry struct {
	*result.Trial
	Label string
	// Index is its place in the report.
	Index int
	// waitsFor are the run's questions that this trial asks.
	waitsFor []*question
}

// appendOnce adds e to a list that is filled trial by trial, unless it is there.
func appendOnce(entries []*entry, e *entry) []*entry {
	if len(entries) > 0 && entries[len(entries)-1] == e {
		return entries
	}
	return append(entries, e)
}

// A scenario is one row of the grid, with a cell for each variant.
type scenario struct {
	cell
	Variants []*cell
}

type cell struct {
	Name    string
	Tally   tally
	Entries []*entry
	// Worst is the first trial with the worst verdict.
	Worst         *entry
	Waived, Known bool
}

type tally map[result.Verdict]int

type totals struct {
	Operations, Effects, Extra, Unknown, Unfinished int
	// Reconciled has the times to reconcile in milliseconds, shortest first.
	Reconciled []float64
}

func newOverview(r *result.Report) *overview {
	summed := *r
	summed.Problems = problem.List(r)
	o := &overview{Report: &summed, Tally: tally{}}
	taken := map[string]int{}
	for i := range r.Trials {
		t := &r.Trials[i]
		label := visible(t.Title())
		if t.Repeat > 1 || t.Repeat == 1 && r.Run.Repeat > 1 {
			label += fmt.Sprintf(" #%d", t.Repeat)
		}
		for taken[label] > 0 {
			taken[label]++
			label += fmt.Sprintf(" (%d)", taken[label])
		}
		taken[label] = 1
		o.Entries = append(o.Entries, &entry{Trial: t, Label: label, Index: i})
		o.Tally[t.Verdict]++
		o.Totals.add(t)
	}
	slices.Sort(o.Totals.Reconciled)
	o.Scenarios = grid(o.Entries)
	o.Cards, o.Warnings = cardsOf(o.Problems, o.Entries), warningsOf(o.Entries, r.Run.Strict)
	o.Questions = groupByQuestion(r, o.Entries)
	return o
}

func grid(entries []*entry) []*scenario {
	var rows []*scenario
	scenarios, variants := map[string]*scenario{}, map[[2]string]*cell{}
	for _, e := range entries {
		row := result.Trial{Operation: e.Operation, Scenario: e.Scenario}.Title()
		s := scenarios[row]
		if s == nil {
			s = &scenario{cell: cell{Name: row, Tally: tally{}}}
			scenarios[row], rows = s, append(rows, s)
		}
		name := [2]string{row, e.Variant}
		v := variants[name]
		if v == nil {
			v = &cell{Name: e.Variant, Tally: tally{}}
			variants[name], s.Variants = v, append(s.Variants, v)
		}
		s.add(e)
		v.add(e)
	}
	return rows
}

func (e *entry) hasWaiver() bool {
	return e.Waived != "" || slices.ContainsFunc(e.Findings, func(f result.Finding) bool { return f.Waived != "" })
}

func (e *entry) hasKnown() bool {
	return slices.ContainsFunc(e.Findings, func(f result.Finding) bool { return f.Known })
}

func (e *entry) leftUnfinished() bool {
	return slices.ContainsFunc(e.Operations, func(op result.Operation) bool { return op.Unfinished })
}

func (c *cell) add(e *entry) {
	c.Entries = append(c.Entries, e)
	c.Tally[e.Verdict]++
	c.Waived, c.Known = c.Waived || e.hasWaiver(), c.Known || e.hasKnown()
	if c.Worst == nil || slices.Index(verdicts, e.Verdict) < slices.Index(verdicts, c.Worst.Verdict) {
		c.Worst = e
	}
}

func (t tally) String() string {
	var parts []string
	for i, word := range []string{"failed", "inconclusive", "passed", "skipped"} {
		if n := t[verdicts[i]]; n > 0 {
			parts = append(parts, phrase.Number(n)+" "+word)
		}
	}
	return strings.Join(parts, ", ")
}

func (s *totals) add(t *result.Trial) {
	s.Effects += t.Effects
	s.Operations += len(t.Operations)
	for _, op := range t.Operations {
		s.Extra += len(op.Extra)
		if op.Unknown {
			s.Unknown++
		}
		if op.Unfinished {
			s.Unfinished++
		}
		if op.ReconcileMs > 0 {
			s.Reconciled = append(s.Reconciled, op.ReconcileMs)
		}
	}
}

// Median and Longest need at least one reconciled operation.
func (s totals) Median() float64 {
	n := len(s.Reconciled)
	return (s.Reconciled[(n-1)/2] + s.Reconciled[n/2]) / 2
}

func (s totals) Longest() float64 { return slices.Max(s.Reconciled) }

// Ran counts the trials that were not skipped. The headline and the totals both go by it.
func (o *overview) Ran() int { return len(o.Trials) - o.Tally[result.Skipped] }

// RanTally divides Ran by verdict: "3 failed, 4 passed; 1 more skipped".
func (o *overview) RanTally() string {
	ran := maps.Clone(o.Tally)
	delete(ran, result.Skipped)
	if skipped := o.Tally[result.Skipped]; skipped > 0 {
		return strings.TrimPrefix(ran.String()+"; "+phrase.Number(skipped)+" more skipped", "; ")
	}
	return ran.String()
}

// Promise says which promise was tested, and how many operations were left unfinished.
func (o *overview) Promise() string { return phrase.Promise(o.Report) }

// VerdictLine is the verdict, the headline and the promise in one line.
func (o *overview) VerdictLine() string {
	return strings.ToUpper(string(o.Verdict)) + ": " + phrase.Clauses(o.Headline(), o.Promise())
}

// Writes lists the writes that trials were aimed at. It explains a name such as reset-write-3.
func (o *overview) Writes() []string {
	writes := map[string]bool{}
	for _, e := range o.Entries {
		if e.Write != "" {
			writes[e.Write] = true
		}
	}
	// Of two texts that start "write N of", the one with the shorter N comes first.
	return slices.SortedFunc(maps.Keys(writes), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Index(a, " of "), strings.Index(b, " of ")), cmp.Compare(a, b))
	})
}

// Headline says in one sentence how the run ended.
func (o *overview) Headline() string {
	return phrase.Clauses(o.ProblemCount(), o.outcome(), phrase.Questions(o.Report), phrase.NotRun(o.Report))
}

func (o *overview) outcome() string {
	ran := o.Ran()
	switch {
	case o.Tally[result.Fail] > 0:
		return fmt.Sprintf("%s of %s failed", phrase.Number(o.Tally[result.Fail]), phrase.Counted(ran, "trial"))
	case o.Error != "":
		return "The run did not finish"
	case o.Tally[result.Inconclusive] > 0:
		return fmt.Sprintf("%s of %s could not be judged", phrase.Number(o.Tally[result.Inconclusive]), phrase.Counted(ran, "trial"))
	case ran == 0:
		return "No trial ran"
	}
	return phrase.Counted(ran, "trial") + " passed"
}
