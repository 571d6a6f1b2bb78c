package diagnose

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

// uncountable says which of the target's own effects a clean run could not count, if any.
func uncountable(h *history.History, c *config.Config) error {
	found := false
	for _, own := range c.Effects {
		optional := slices.ContainsFunc(c.Expect.Kinds, func(e history.Expectation) bool { return e.Kind == own.Kind && e.Min == 0 })
		switch rows := h.LastReading(1, own.Kind).Count; {
		case rows >= history.MaxRows:
			return fmt.Errorf("effects.%s (%s) lists %d rows or more in the clean run; make it list only the operation's, by DRILL_OP", own.Kind, own.Action, rows)
		case rows == 0 && !optional:
			return fmt.Errorf("effects.%s (%s) found nothing in the clean run; deliver ended with %s: %s\n"+
				"The action must list what the target stored for the operation %s. If the kind need not occur, add expect: {%s: {min: 0, max: 1}}",
				own.Kind, own.Action, h.LastReply(1).How, shown(h), h.Operation(1).ID, own.Kind)
		case rows > 0 && isSummary(h, own.Kind):
			return fmt.Errorf("effects.%s (%s) gives a row of its own for an operation that was never delivered, as a count does; "+
				"make it list a row for each effect, and none where there is none", own.Kind, own.Action)
		case rows > 0:
			found = true
		}
	}
	if !found && !c.HasDestination() {
		return fmt.Errorf("no action under effects found anything in the clean run, and destination is none; deliver ended with %s: %s", h.LastReply(1).How, shown(h))
	}
	return nil
}

// isSummary reports whether an action answered a question about a stranger with rows, and not with the operation's.
func isSummary(h *history.History, kind string) bool {
	own := h.LastReading(1, kind).Rows
	return slices.ContainsFunc(h.Readings, func(r history.Reading) bool {
		return r.Stranger == history.OtherID && r.Kind == kind && r.Count == 1 && len(own) == 1 && r.Rows[0].ID != own[0].ID
	})
}
