package console

import (
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// A group is one thing to tell that is no problem, and the names of the trials that it holds for.
type group struct {
	// verdict gives the heading its colour.
	verdict result.Verdict
	heading string
	// text is about the first trial. A group of notes has the notes of all its trials instead.
	text  string
	notes []string
	names []string
}

type groups struct {
	ordered []*group
	byKey   map[string]*group
}

func groupTrials(r *result.Report) []*group {
	all := groups{byKey: map[string]*group{}}
	for _, t := range r.Trials {
		violated := slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return f.Counts(false) })
		for _, f := range t.Findings {
			// Beside a violation a warning only explains it, and the report has it.
			if !violated && !f.Weighs(r.Run.Strict) {
				all.addWarning(t, f)
			}
		}
		if t.OtherReason() != "" && !strings.HasSuffix(r.Error, t.Reason) && t.Verdict != result.Fail {
			all.addReason(t)
		}
		for _, note := range t.Notes {
			g := all.add(t, phrase.Form(note), group{verdict: result.Skipped, heading: "NOTE"})
			g.notes = append(g.notes, note)
		}
	}
	return all.ordered
}

// add puts a trial in the group with that heading and key, which starts as first if there is none.
func (all *groups) add(t result.Trial, key string, first group) *group {
	key = first.heading + key
	if all.byKey[key] == nil {
		all.byKey[key] = &first
		all.ordered = append(all.ordered, &first)
	}
	g := all.byKey[key]
	if !slices.Contains(g.names, t.Title()) {
		g.names = append(g.names, t.Title())
	}
	return g
}

func (all *groups) addWarning(t result.Trial, f result.Finding) {
	if g := all.add(t, t.Operation+f.Rule+f.Cause, group{verdict: result.Inconclusive, heading: heading(f)}); g.text == "" {
		g.text = finding(t, f)
	}
}

func (all *groups) addReason(t result.Trial) {
	first := group{verdict: t.Verdict, heading: strings.ToUpper(string(t.Verdict)), text: reason(t)}
	switch {
	case t.Verdict == result.Skipped:
		first.heading, first.text = "SKIP", plain(t.Title()+": "+t.Reason)+"\n"
	case t.Waived != "":
		first.heading = "WAIVED"
		first.text += labelled("Waived: ", t.Waived)
	default:
		first.text += labelled("Rerun: ", t.Rerun)
	}
	all.add(t, phrase.Form(t.Reason), first)
}
