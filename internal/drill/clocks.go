package drill

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
)

// clocksSeen gathers the target's clocks from all trials of a run under clock: auto.
type clocksSeen map[history.Clock]bool

func (seen clocksSeen) add(h *history.History) {
	if h == nil {
		return
	}
	for _, c := range h.Clocks {
		seen[c] = true
	}
}

// notes has a line for each clock that does not move, and for the timers that keep to real time.
func (seen clocksSeen) notes() (notes []string) {
	var alarms []string
	for _, c := range slices.SortedFunc(maps.Keys(seen), history.Clock.Compare) {
		switch {
		case c.Alarms:
			alarms = append(alarms, c.Name)
		case c.Misleads():
			notes = append(notes, fmt.Sprintf("The clock of %s does not move: %s. A trial in which time passes cannot pass.", c.Name, c.Unmoved))
		}
	}
	if len(alarms) > 0 {
		notes = append(notes, "Timers that end with a signal, such as alarm(), keep to real time, and "+strings.Join(alarms, " and ")+
			" set some. A hang waits for them, but a retry that one of them starts after the trial is not seen.")
	}
	return notes
}
