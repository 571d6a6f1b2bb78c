// Package phrase has the wording that the terminal and the report files share.
package phrase

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/result"
)

// Number groups digits in threes: "12,345".
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Counted takes a noun whose plural ends in s: "1 trial", "2 trials".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Clauses joins the parts of a headline with semicolons, and leaves out the empty ones.
func Clauses(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "; ")
}

// NotRun says how many trials --fail-fast left out. It is empty if there are none.
func NotRun(r *result.Report) string {
	if r.NotRun == 0 {
		return ""
	}
	return Counted(r.NotRun, "trial") + " not run (--fail-fast)"
}

// Promise says what a verdict stands for: "promise at-most-once, 2 operations left unfinished".
// It is empty for a run without trials, which tested no promise.
func Promise(r *result.Report) string {
	if len(r.Trials) == 0 {
		return ""
	}
	unfinished := 0
	for _, t := range r.Trials {
		for _, op := range t.Operations {
			if op.Unfinished {
				unfinished++
			}
		}
	}
	return "promise " + cmp.Or(r.Run.Promise, "at-most-once") + ", " + Counted(unfinished, "operation") + " left unfinished"
}
