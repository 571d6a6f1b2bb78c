package reports

import (
	"cmp"
	"slices"

	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

// harms orders the rules by the harm that they stand for, worst first. Rules that are not here come last.
var harms = judge.Rules(result.Violation)

// shownCauses bounds the causes that the page and the summary spell out.
const shownCauses = 30

// A cause is the findings that one change to the target would probably mend.
type cause struct {
	// Finding is the worst of them, and Example the first trial to have it.
	result.Finding
	Example *entry
	Rules   []string
	Entries []*entry
}

func harm(f result.Finding) int {
	if i := slices.Index(harms, f.Rule); i >= 0 {
		return i
	}
	if f.Severity == result.Violation {
		return len(harms)
	}
	return len(harms) + 1
}

// findings returns a trial's findings, worst first. A trial that failed without one that counts, as a
// user's spec can, gets its reason as a finding, so that no failure goes unexplained.
func (e *entry) findings(strict bool) []result.Finding {
	all := slices.Clone(e.Findings)
	if e.Verdict == result.Fail && !slices.ContainsFunc(all, func(f result.Finding) bool { return f.Counts(strict) }) {
		all = append(all, result.Finding{Rule: "assertion", Severity: result.Violation, Message: "an assertion failed", Observed: e.Reason, Cause: "assertion in " + e.Name()})
	}
	rank := func(f result.Finding) int {
		if f.Counts(strict) {
			return harm(f)
		}
		return harm(f) + len(harms) + 2
	}
	slices.SortStableFunc(all, func(a, b result.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

func groupByCause(entries []*entry, strict bool) (failures, warnings, waivers []*cause) {
	known := map[string]*cause{}
	for _, e := range entries {
		for _, f := range e.findings(strict) {
			list, key := &failures, cmp.Or(f.Cause, f.Rule)
			switch {
			case f.Waived != "":
				list, key = &waivers, "waived "+f.Rule+": "+f.Waived
			case !f.Counts(strict):
				list, key = &warnings, "warning "+f.Rule
			}
			c := known[key]
			if c == nil {
				c = &cause{Finding: f, Example: e}
				known[key], *list = c, append(*list, c)
			}
			c.add(e, f)
		}
	}
	for _, list := range [][]*cause{failures, warnings, waivers} {
		slices.SortStableFunc(list, func(a, b *cause) int {
			return cmp.Or(cmp.Compare(harm(a.Finding), harm(b.Finding)), cmp.Compare(len(b.Entries), len(a.Entries)))
		})
	}
	return failures, warnings, waivers
}

func (c *cause) add(e *entry, f result.Finding) {
	if harm(f) < harm(c.Finding) {
		c.Finding, c.Example = f, e
	}
	if !slices.Contains(c.Rules, f.Rule) {
		c.Rules = append(c.Rules, f.Rule)
	}
	c.Entries = appendOnce(c.Entries, e)
}
