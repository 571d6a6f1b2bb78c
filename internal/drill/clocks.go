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

// notes says which clocks move, and has a line for each that does not.
func (seen clocksSeen) notes() (notes []string) {
	var moved []string
	for _, c := range slices.SortedFunc(maps.Keys(seen), history.Clock.Compare) {
		switch {
		case c.Unmoved == "":
			moved = append(moved, c.Name)
		case c.Misleads():
			notes = append(notes, fmt.Sprintf("The clock of %s does not move: %s. A trial in which time passes cannot pass.", c.Name, c.Unmoved))
		case !seen[history.Clock{Name: c.Name, Unmoved: c.Unmoved}]:
			notes = append(notes, fmt.Sprintf("The clock of %s does not move: %s. The target does not depend on it.", c.Name, c.Unmoved))
		}
	}
	if len(moved) > 0 {
		notes = slices.Insert(notes, 0, "These clocks move with each jump: "+strings.Join(moved, ", ")+".")
	}
	return notes
}
