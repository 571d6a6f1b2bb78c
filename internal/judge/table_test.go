package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/explain"
	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/internal/story"
)

// In place of a cause, a row may want one of these.
const (
	safe  = "(no violation at all, and nothing from this rule)"
	other = "(nothing from this rule, but a violation of another)"
)

// table holds stories and the cause that a rule should find in each, with " (warning)" or " (violation)" where that is not its usual severity.
// Any question that is asked follows, as a ? and its id.
type table []struct{ name, story, want string }

func (rows table) judge(t *testing.T, rule string) {
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			h := story.Tell(row.story)
			judged := explain.Conclude(h)
			findings := judged.Findings
			var causes []string
			for _, f := range findings {
				readsWell(t, h, f)
				if f.Rule == rule && slices.Contains(judge.Rules(f.Severity), rule) {
					causes = append(causes, f.Cause)
				} else if f.Rule == rule {
					causes = append(causes, f.Cause+" ("+string(f.Severity)+")")
				}
			}
			for _, q := range judged.Questions {
				asksWell(t, q)
				causes = append(causes, "?"+q.ID)
			}
			got := strings.Join(causes, ", ")
			if got == "" && slices.ContainsFunc(findings, violates) {
				got = other
			} else if got == "" {
				got = safe
			}
			if got != row.want {
				t.Errorf("got %s, want %s\n%+v", got, row.want, findings)
			}
		})
	}
}

func violates(f result.Finding) bool { return f.Severity == result.Violation }

// readsWell checks that a finding says what happened, why and what to do, and points only at what exists.
func readsWell(t *testing.T, h *history.History, f result.Finding) {
	t.Helper()
	for _, text := range []string{f.Message, f.Observed, f.Cause, f.Inferred, f.Mend} {
		if text == "" || slices.ContainsFunc([]string{"%!", "  ", " ,", "Attempt 0", "committed ."}, func(slip string) bool { return strings.Contains(text, slip) }) {
			t.Errorf("the text %q reads badly in %+v", text, f)
		}
	}
	if slices.ContainsFunc(f.Requests, func(n int) bool { return n < 1 || n > len(h.Requests) }) {
		t.Errorf("%s points at the requests %v of %d", f.Rule, f.Requests, len(h.Requests))
	}
}

func asksWell(t *testing.T, q result.Question) {
	t.Helper()
	for _, text := range []string{q.Text, q.Observed, q.Harmless.If, q.Harmless.Lines, q.Harmful.If, q.Harmful.Lines} {
		if text == "" || strings.Contains(text, "%!") || q.Harmless.Lines == q.Harmful.Lines {
			t.Errorf("the text %q reads badly in %+v", text, q)
		}
	}
}

func isWarning(f result.Finding) bool { return f.Severity == result.Warning }
