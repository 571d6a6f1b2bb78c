package console

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/phrase"
	"github.com/retrydrill/retrydrill/internal/result"
)

// Story tells a trial: what it found, and then what happened in order.
func Story(t result.Trial) string {
	var text strings.Builder
	text.WriteString(Findings(t))
	if t.History != nil {
		text.WriteString("What happened")
		if t.Write != "" {
			text.WriteString(" (aimed at " + plain(t.Write) + ")")
		}
		text.WriteString(":\n")
		for _, line := range timeline(t.History) {
			text.WriteString("  " + plain(line) + "\n")
		}
	}
	return text.String()
}

// Findings tells why a trial did not pass, what else it found, and its notes.
func Findings(t result.Trial) string {
	var text strings.Builder
	for _, f := range t.Findings {
		text.WriteString(heading(f) + " " + finding(t, f))
	}
	if t.OtherReason() != "" {
		text.WriteString(strings.ToUpper(string(t.Verdict)) + " " + reason(t))
	}
	for _, q := range t.OpenQuestions() {
		text.WriteString("QUESTION " + plain(q.Text) + "\n" + readings(q))
	}
	for _, note := range t.Notes {
		text.WriteString("NOTE " + plain(t.Title()+": "+note) + "\n")
	}
	return text.String()
}

func heading(f result.Finding) string {
	switch {
	case f.Waived != "":
		return "WAIVED"
	case f.Known:
		return "KNOWN"
	case f.Severity == result.Warning:
		return "WARN"
	}
	return "FAIL"
}

// finding says what happened, why, and what to do next.
func finding(t result.Trial, f result.Finding) string {
	return headline(t, f) + labelled("Code: ", phrase.Code(f.Code)) + account(t, f)
}

func headline(t result.Trial, f result.Finding) string {
	return plain(fmt.Sprintf("%s: %s (%s)", t.Title(), f.Message, f.Rule)) + "\n"
}

func account(t result.Trial, f result.Finding) string {
	return labelled("Aimed at ", t.Write) +
		labelled("", f.Observed) +
		labelled("Likely cause: ", f.Inferred) +
		labelled("Fix: ", f.Mend) +
		labelled("Waived: ", f.Waived) +
		labelled("Not waived: ", f.NotWaived) +
		labelled("Rerun: ", t.Rerun)
}

func reason(t result.Trial) string {
	return plain(t.Title()) + ":\n" + labelled("Aimed at ", t.Write) + indent(t.Reason)
}

// labelled returns an indented line, or nothing for an empty text.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return indent(label + text)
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
