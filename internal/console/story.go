package console

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Story tells a trial: what it found, and then what happened in order.
func Story(t result.Trial) string {
	var text strings.Builder
	text.WriteString(Findings(t))
	if t.History != nil {
		text.WriteString("What happened:\n")
		for _, line := range timeline(t.History) {
			text.WriteString("  " + plain(line) + "\n")
		}
	}
	return text.String()
}

// Findings tells why a trial did not pass, and what else it found.
func Findings(t result.Trial) string {
	var text strings.Builder
	for _, f := range t.Findings {
		text.WriteString(heading(f) + " " + finding(t, f))
	}
	if t.Reason != "" {
		fmt.Fprintf(&text, "%s %s:\n%s", strings.ToUpper(string(t.Verdict)), plain(t.Name()), indent(t.Reason))
	}
	return text.String()
}

func heading(f result.Finding) string {
	switch {
	case f.Waived != "":
		return "WAIVED"
	case f.Severity == result.Warning:
		return "WARN"
	}
	return "FAIL"
}

// finding says what happened, why, and what to do next.
func finding(t result.Trial, f result.Finding) string {
	text := plain(fmt.Sprintf("%s: %s (%s)", t.Name(), f.Message, f.Rule)) + "\n"
	for _, part := range [][2]string{{"", f.Observed}, {"Likely cause: ", f.Inferred}, {"Mend: ", f.Mend}, {"Waived: ", f.Waived}, {"Rerun: ", t.Rerun}} {
		if part[1] != "" {
			text += indent(part[0] + part[1])
		}
	}
	return text
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(Plain(strings.TrimRight(text, "\n")), "\n", "\n  ") + "\n"
}

// Plain keeps the target's text from steering the terminal. Line breaks stay.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func plain(line string) string { return strings.ReplaceAll(Plain(line), "\n", " ") }

func timeline(h *history.History) []string {
	const longest = 60
	lines := map[int]string{}
	for _, d := range h.Deliveries {
		lines[d.Began.Seq] = fmt.Sprintf("%s gets operation %d", d.Worker, d.Operation)
		if d.Changed {
			lines[d.Began.Seq] += " with changed parameters"
		}
	}
	for _, r := range h.Requests {
		line := fmt.Sprintf("%s sends %s", r.Worker, r.Route)
		if r.Key != "" {
			line += fmt.Sprintf(" with the key %q", r.Key)
		}
		line += fmt.Sprintf(": %s", r.Outcome)
		if r.Lost {
			line += ", no response"
		} else {
			line += fmt.Sprintf(", %d", r.Response.Status)
		}
		lines[r.Arrived.Seq] = line
	}
	for _, e := range h.Effects {
		lines[e.At.Seq] = fmt.Sprintf("the destination commits the %s %s", e.Kind, e.ID)
	}
	for _, c := range h.Claims {
		lines[c.At.Seq] = fmt.Sprintf("%s replies %s (%s)", c.Worker, c.State, c.How)
		if c.IsStatus() {
			lines[c.At.Seq] = fmt.Sprintf("the status of operation %d is %s", c.Operation, c.State)
		}
	}
	for _, w := range h.Webhooks {
		lines[w.Sent.Seq] = fmt.Sprintf("%s gets the webhook %s: %d", w.Worker, w.Type, w.Status)
	}
	for _, m := range h.Marks {
		lines[m.At.Seq] = strings.TrimPrefix(m.Worker+": "+m.Text, ": ")
	}
	var ordered []string
	for _, seq := range slices.Sorted(maps.Keys(lines)) {
		ordered = append(ordered, lines[seq])
	}
	if ordered = slices.Compact(ordered); len(ordered) > longest {
		ordered = append(ordered[:longest], fmt.Sprintf("… and %d more, in the report", len(ordered)-longest))
	}
	return ordered
}
