package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// A caveat is something that limits what the verdict is worth, with the trials that it concerns.
type caveat struct {
	Kind    string
	Text    string
	Entries []*entry
}

// The kinds of caveat, in the order in which they are shown.
var caveatKinds = []string{"inconclusive", "blocked host", "unrouted request", "warning", "waived", "skipped", "watched"}

// Caveats lists the trials without a verdict, the findings that do not count, and what the harness could not serve or see.
func (o *overview) Caveats() []*caveat {
	var caveats []*caveat
	known := map[[2]string]*caveat{}
	note := func(kind, text string, e *entry) {
		n := known[[2]string{kind, text}]
		if n == nil {
			n = &caveat{Kind: kind, Text: text}
			known[[2]string{kind, text}], caveats = n, append(caveats, n)
		}
		n.Entries = appendOnce(n.Entries, e)
	}
	for _, c := range o.Warnings {
		caveats = append(caveats, &caveat{"warning", c.Message + " (" + c.Rule + "). " + c.Mend, c.Entries})
	}
	for _, c := range o.Waivers {
		caveats = append(caveats, &caveat{"waived", c.Rule + " (" + c.Message + "). Reason: " + c.Waived, c.Entries})
	}
	for _, e := range o.Entries {
		switch {
		case e.Waived != "":
			note("waived", "inconclusive ("+e.Reason+"). Reason: "+e.Waived, e)
		case e.Verdict == result.Inconclusive || e.Verdict == result.Skipped:
			note(string(e.Verdict), e.Reason, e)
		}
		h := e.Unfolded().History
		if h == nil {
			continue
		}
		for _, r := range h.Requests {
			if r.Class == history.Unrouted {
				path, _, _ := strings.Cut(r.URL, "?")
				note("unrouted request", r.Destination+" has no route for "+cmp.Or(r.Route, r.Method+" "+path), e)
			}
		}
		for _, m := range h.Marks {
			switch m.Kind {
			case history.Blocked:
				note("blocked host", "a worker tried to reach "+m.Text, e)
			case history.Watched:
				note("watched", m.Text, e)
			}
		}
	}
	slices.SortStableFunc(caveats, func(a, b *caveat) int {
		return slices.Index(caveatKinds, a.Kind) - slices.Index(caveatKinds, b.Kind)
	})
	return fold(caveats)
}

// fold bounds the caveats of each kind, whose texts can differ in every trial, by joining the last ones.
func fold(caveats []*caveat) []*caveat {
	const limit = 20
	var folded []*caveat
	seen := map[string]int{}
	var listed map[*entry]bool
	for _, n := range caveats {
		seen[n.Kind]++
		if seen[n.Kind] <= limit {
			folded = append(folded, n)
			continue
		}
		if seen[n.Kind] == limit+1 {
			folded, listed = append(folded, &caveat{Kind: n.Kind}), map[*entry]bool{}
		}
		rest := folded[len(folded)-1]
		rest.Text = number(seen[n.Kind]-limit) + " more; each trial has its own"
		for _, e := range n.Entries {
			if !listed[e] {
				listed[e], rest.Entries = true, append(rest.Entries, e)
			}
		}
	}
	return folded
}
