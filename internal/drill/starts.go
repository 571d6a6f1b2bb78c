package drill

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// starts counts the latest trials that all ended before their first delivery, for one reason.
type starts struct {
	failed int
	reason string
}

// mostFailedStarts is how many such trials in a row show that the rest would fare no better.
const mostFailedStarts = 10

var numbers = regexp.MustCompile(`\d+`)

// add reports whether there have been that many.
func (s *starts) add(t result.Trial) bool {
	h := t.History
	switch {
	case h == nil:
		return false
	case len(h.Deliveries) > 0 || !h.Marked(history.Error):
		*s = starts{}
		return false
	}
	first, _, _ := strings.Cut(t.Reason, "\n")
	if reason := numbers.ReplaceAllString(first, ""); reason != s.reason { // ports differ
		*s = starts{reason: reason}
	}
	s.failed++
	return s.failed >= mostFailedStarts
}

// stopIfNoneStarts needs the lock.
func (d *Drill) stopIfNoneStarts(t result.Trial) {
	if d.starts.add(t) {
		d.Stop(fmt.Errorf("%d trials in a row could not start, so the rest were not run: %s", d.starts.failed, t.Reason))
	}
}
