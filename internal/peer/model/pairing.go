package model

import (
	"fmt"
	"slices"

	"github.com/retrydrill/retrydrill/internal/history"
)

// unpaired names a call without a result, or a result without a call. Both providers refuse a conversation that has one.
func unpaired(messages []message) string {
	var open []history.ToolCall
	for _, m := range messages {
		open = append(open, m.calls...)
		if m.from != tool {
			continue
		}
		i := slices.IndexFunc(open, func(call history.ToolCall) bool { return call.ID == m.answers })
		if i < 0 {
			return "a tool's result without its call"
		}
		open = slices.Delete(open, i, i+1)
	}
	if len(open) > 0 {
		return fmt.Sprintf("a call of %.80q without a result", open[0].Tool)
	}
	return ""
}
