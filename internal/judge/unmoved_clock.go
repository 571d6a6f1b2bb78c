package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// leftAClockBehind reports whether time was moved, but not for a clock that the target may read.
func leftAClockBehind(h *history.History) bool {
	return slices.ContainsFunc(h.Clocks, history.Clock.Misleads) &&
		slices.ContainsFunc(h.Marks, func(m history.Mark) bool { return m.At.Jumped > 0 })
}

// restOnRequests are the rules whose findings are complete with the requests that they name.
var restOnRequests = []string{
	"duplicate-effect", "merged-operations", "wrong-effect", "personal-data-in-key", "retry-storm",
	"key-changed", "params-changed", "key-not-honoured", "no-backoff", "retry-after-ignored",
}

// misled reports whether a finding may be the work of a clock that stayed behind. It is not if all that it rests on came
// before the first jump. A finding about what the target said, or how it ended, rests on every claim.
func (a *account) misled(f result.Finding) bool {
	if !leftAClockBehind(a.h) {
		return false
	}
	if !slices.Contains(restOnRequests, f.Rule) {
		return true
	}
	if len(f.Requests) == 0 { // it is about the target's own rows
		return slices.ContainsFunc(a.h.Effects, func(e history.Effect) bool { return e.At.Jumped > 0 })
	}
	return slices.ContainsFunc(f.Requests, func(n int) bool { return a.h.Request(n).Arrived.Jumped > 0 })
}

// clockDoubt says which clocks stayed behind at a jump, if any did, and which findings do not count for that.
func clockDoubt(h *history.History, dropped []result.Finding) string {
	if !leftAClockBehind(h) {
		return ""
	}
	var clocks, findings []string
	for _, c := range h.Clocks {
		if c.Misleads() {
			clocks = append(clocks, fmt.Sprintf("%s (%s)", c.Name, c.Unmoved))
		}
	}
	for _, f := range dropped {
		findings = append(findings, f.Rule)
	}
	doubt := fmt.Sprintf("Time was moved, but not for %s.", strings.Join(clocks, ", nor for "))
	if len(findings) > 0 {
		doubt += fmt.Sprintf(" That may be the cause of what was seen (%s), so it does not count.", listed(sortedSet(findings)))
	}
	return doubt + " Mend that, or choose another target.clock."
}
