package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// A caveat is something that limits what the verdict is worth, with the trials that it concerns.
type caveat struct {
	Kind    string
	Entries []*entry
	// texts are alike.
	texts []string
}

func (c *caveat) Text() string { return phrase.Join(c.texts) }

// The kinds of caveat, in the order in which they are shown.
var caveatKinds = []string{"inconclusive", "unfinished", "blocked host", "unrouted request", "warning", "waived", "note", "skipped", "watched"}

// caveatsOfAKind bounds a list whose texts can differ in every trial.
const caveatsOfAKind = 20

// Caveats lists the trials without a verdict, the work left undone, the findings that do not count, and what the
// harness could not do, serve or see.
func (o *overview) Caveats() []*caveat {
	list := caveatList{byKind: map[string][]*caveat{}, byForm: map[string]*caveat{}}
	for _, c := range o.Warnings {
		if c.Waived == "" {
			list.addCause("warning", c.Message+" ("+c.Rule+"). "+c.Mend, c)
		} else {
			list.addCause("waived", c.Rule+" ("+c.Message+"). Reason: "+c.Waived, c)
		}
	}
	for _, e := range o.Entries {
		list.addOutcome(e)
		if h := e.Unfolded().History; h != nil {
			list.addHistory(e, h)
		}
	}
	var ordered []*caveat
	for _, kind := range caveatKinds {
		ordered = append(ordered, bounded(list.byKind[kind])...)
	}
	return ordered
}

// A caveatList joins the caveats that are alike.
type caveatList struct {
	byKind map[string][]*caveat
	byForm map[string]*caveat
}

func (l caveatList) add(kind, text string, e *entry) {
	form := kind + ": " + phrase.Form(text)
	c := l.byForm[form]
	if c == nil {
		c = &caveat{Kind: kind}
		l.byForm[form] = c
		l.byKind[kind] = append(l.byKind[kind], c)
	}
	c.texts = append(c.texts, text)
	c.Entries = appendOnce(c.Entries, e)
}

func (l caveatList) addCause(kind, text string, c *cause) {
	l.byKind[kind] = append(l.byKind[kind], &caveat{Kind: kind, Entries: c.Entries, texts: []string{text}})
}

func (l caveatList) addOutcome(e *entry) {
	switch {
	case e.Waived != "":
		gist, _, _ := strings.Cut(e.Reason, "\n")
		l.add("waived", "inconclusive ("+gist+"). Reason: "+e.Waived, e)
	case e.OnlyAsks(): // it is listed under its question
	case e.Verdict == result.Inconclusive || e.Verdict == result.Skipped:
		l.add(string(e.Verdict), e.Reason, e)
	}
	if e.leftUnfinished() {
		l.add("unfinished", "An operation ended without an effect that it calls for, so its work was not done.", e)
	}
	for _, note := range e.Notes {
		l.add("note", note, e)
	}
}

func (l caveatList) addHistory(e *entry, h *history.History) {
	for _, r := range h.Requests {
		if r.Class == history.Unrouted {
			path, _, _ := strings.Cut(r.URL, "?")
			l.add("unrouted request", r.Destination+" has no route for "+cmp.Or(r.Route, r.Method+" "+path), e)
		}
	}
	for _, m := range h.Marks {
		switch m.Kind {
		case history.Blocked:
			l.add("blocked host", "a worker tried to reach "+m.Text, e)
		case history.Watched:
			if m.At.Skipped == 0 { // or the workers' timers were fired too
				l.add("watched", m.Text, e)
			}
		}
	}
}

// bounded takes the caveats of one kind, and puts one in the place of the last ones. It loses no trial.
func bounded(caveats []*caveat) []*caveat {
	if len(caveats) <= caveatsOfAKind {
		return caveats
	}
	shown, hidden := caveats[:caveatsOfAKind], caveats[caveatsOfAKind:]
	rest := &caveat{Kind: hidden[0].Kind, texts: []string{phrase.Number(len(hidden)) + " more; each trial has its own"}}
	for _, c := range hidden {
		rest.Entries = append(rest.Entries, c.Entries...)
	}
	slices.SortFunc(rest.Entries, func(a, b *entry) int { return a.Index - b.Index })
	rest.Entries = slices.Compact(rest.Entries)
	return append(shown, rest)
}
