package phrase

import (
	"fmt"
	"strings"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Harm names a problem: "[refund] duplicate-effect of payment at POST /payments".
func Harm(operation string, h history.Harm) string {
	name := h.Rule
	if operation != "" {
		name = "[" + operation + "] " + name
	}
	if h.Effect != "" {
		name += " of " + h.Effect
	}
	if h.Route != "" {
		name += " at " + h.Route
	}
	return name
}

// Problems counts a run's problems by their states: "1 new problem, 2 known, 1 waived". It is empty if there are none.
func Problems(all []result.Problem) string {
	fresh := problem.Count(all, result.New)
	switch {
	case len(all) == 0:
		return ""
	case fresh == len(all):
		return Counted(fresh, "problem")
	}
	parts := []string{Counted(fresh, "new problem")}
	for _, state := range []result.State{result.Known, result.Waived} {
		if n := problem.Count(all, state); n > 0 {
			parts = append(parts, Number(n)+" "+string(state))
		}
	}
	return strings.Join(parts, ", ")
}

// Code lists lines of the target's code: "shop/tasks.py:38 in send_once".
func Code(lines []history.Source) string {
	var told []string
	for _, line := range lines {
		told = append(told, strings.TrimSuffix(line.String()+" in "+line.Function, " in "))
	}
	return Some(told)
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const most = 6
	if len(names) > most {
		return fmt.Sprintf("%s, and %s more", strings.Join(names[:most], ", "), Number(len(names)-most))
	}
	return strings.Join(names, ", ")
}

// KnownElsewhere says why a problem that the baseline has is new. It is empty for any other.
func KnownElsewhere(p result.Problem) string {
	if len(p.KnownIn) == 0 {
		return ""
	}
	return fmt.Sprintf("The baseline has this problem in %s, but not in %s.", Some(p.KnownIn), Some(p.Scenarios))
}
