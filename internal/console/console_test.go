package console

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func summarise(r result.Report, notes ...string) string {
	var out strings.Builder
	r.Notes = notes
	r.Conclude()
	New(&out).Summary(&r)
	return out.String()
}

func found(name string, verdict result.Verdict, findings ...result.Finding) result.Trial {
	return result.Trial{Scenario: name, Verdict: verdict, Findings: findings, Rerun: "rerun " + name}
}

var (
	duplicate = result.Finding{
		Rule: "duplicate-effect", Severity: result.Violation, Cause: "key-changed",
		Message: "1 operation, 2 payments", Observed: "Two keys.", Inferred: "A key per attempt.", Mend: "Store the key.",
	}
	hasty = result.Finding{Rule: "no-backoff", Severity: result.Warning, Cause: "no-backoff", Message: "no pause"}
)

func TestSummaryTellsEachProblemOnceAndNewOnesLast(t *testing.T) {
	expired, waived := result.Finding{Rule: duplicate.Rule, Severity: result.Violation, Cause: "key-expired", Message: "again"}, duplicate
	waived.Observed, waived.Inferred, waived.Mend, waived.Waived = "", "", "", "known"
	waived.Effect, waived.Message = "mail", "1 operation, 2 mails"
	got := summarise(result.Report{Run: result.Run{Ms: 1500}, Trials: []result.Trial{
		found("a", result.Fail, duplicate, hasty), found("b", result.Fail, expired), found("c", result.Fail, duplicate),
		found("c", result.Fail, duplicate), found("d", result.Pass, hasty), found("e", result.Pass, waived), found("f", result.Pass),
		{Scenario: "g", Verdict: result.Inconclusive, Reason: "Still pending.\nlog of g", Rerun: "rerun g"},
		{Scenario: "h", Verdict: result.Inconclusive, Reason: "Still pending.\nlog of h"},
		{Scenario: "i", Variant: "x", Verdict: result.Skipped, Reason: "No status."},
		{Scenario: "j", Verdict: result.Pass, Reason: "Slow.", Waived: "nightly"},
	}}, "A route is missing.")
	want := `
SKIP i/x: No status.

WAIVED j:
  Slow.
  Waived: nightly

WARN d: no pause (no-backoff)
  Rerun: rerun d

INCONCLUSIVE g:
  Still pending.
  log of g
  Rerun: rerun g
  Also: h

NOTE A route is missing.

WAIVED e: 1 operation, 2 mails (duplicate-effect)
  Problem: duplicate-effect of mail, in 1 trial
  Waived: known
  Rerun: rerun e

FAIL a: 1 operation, 2 payments (duplicate-effect)
  Two keys.
  Likely cause: A key per attempt.
  Fix: Store the key.
  Rerun: rerun a
  Also: c
  Another cause, in b: again (duplicate-effect)
    Rerun: rerun b

FAIL: 4 passed, 4 failed, 2 inconclusive, 1 skipped in 1.5 s; 1 new problem, 1 waived; promise at-most-once, 0 operations left unfinished
`
	if got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestSummaryOfOtherRuns(t *testing.T) {
	var many []result.Trial
	for i := range 10 {
		many = append(many, found(fmt.Sprint("t", i), result.Fail, duplicate))
	}
	for want, r := range map[string]result.Report{
		"Also: t1, t2, t3, t4, t5, t6, and 3 more\n": {Trials: many},
		"FAIL a: no pause (no-backoff)\n":            {Run: result.Run{Strict: true}, Trials: []result.Trial{found("a", result.Fail, hasty)}},
		"NOT FINISHED: 1 passed":                     {Error: "interrupted", Trials: []result.Trial{found("a", result.Pass)}},
	} {
		if got := summarise(r); !strings.Contains(got, want) {
			t.Errorf("got:%s\nwant it to have: %s", got, want)
		}
	}
}

func TestSummaryTellsNotesTheWriteAndThePromise(t *testing.T) {
	lost := result.Trial{Scenario: "a", Verdict: result.Pass, Notes: []string{"Cut short after 10s."}, Operations: []result.Operation{{Unfinished: true}, {}}}
	third := found("reset-write-3", result.Fail, result.Finding{Rule: "r", Severity: result.Violation, Message: "m"})
	third.Write, third.Notes = "write 3 of 3: POST /refunds", []string{"Cut short after 12s."}
	got := summarise(result.Report{Run: result.Run{Promise: "once"}, Trials: []result.Trial{lost, third}})
	want := `
NOTE a: Cut short after (10s, 12s).
  Also: reset-write-3

FAIL reset-write-3: m (r)
  Aimed at write 3 of 3: POST /refunds
  Rerun: rerun reset-write-3

FAIL: 1 passed, 1 failed, 0 inconclusive, 0 skipped in 0.0 s; 1 problem; promise once, 1 operation left unfinished
`
	if got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestALongRunGetsFewLines(t *testing.T) {
	for total, want := range map[int]int{maxLines: maxLines, 1000: 20} {
		var out strings.Builder
		c := New(&out)
		c.Expect(total, total)
		for range total {
			c.Finished(found("a", result.Pass))
		}
		if got := strings.Count(out.String(), "\n"); got != want {
			t.Errorf("%d trials give %d lines, want %d", total, got, want)
		}
	}
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const text = "\x1b[2J\x1b]0;title\a\r\b\x00\x7f\u009b31m\x9b\nvisible"
	at := func(seq int) history.Moment { return history.Moment{Seq: seq} }
	f := result.Finding{Rule: "r", Severity: result.Violation, Message: text, Observed: text, Inferred: text, Mend: text}
	failed := result.Trial{Scenario: "spec", Variant: text, Verdict: result.Fail, Findings: []result.Finding{f}, Reason: text, Rerun: text}
	failed.Write, failed.Notes = text, []string{text}
	failed.History = &history.History{
		Deliveries: []history.Delivery{{Worker: text, Began: at(1)}},
		Requests:   []history.Request{{Call: history.Call{Route: text, Key: text}, Arrived: at(2)}},
		Effects:    []history.Effect{{Kind: text, ID: text, At: at(3)}},
		Claims:     []history.Claim{{Delivery: 1, How: text, At: at(4)}},
		Webhooks:   []history.Webhook{{Type: text, Sent: at(5)}},
		Marks:      []history.Mark{{Text: text, At: at(6)}},
	}
	var progress strings.Builder
	New(&progress).Finished(failed)
	for name, got := range map[string]string{
		"progress": progress.String(),
		"story":    Story(failed),
		"summary": summarise(result.Report{
			Run:         result.Run{Promise: text},
			Exploration: &result.Exploration{Covered: []string{text}, NotCovered: []string{text}},
			Trials: []result.Trial{
				failed, found(text, result.Fail, f), {Scenario: text, Verdict: result.Skipped, Reason: text},
				{Scenario: text, Verdict: result.Inconclusive, Reason: text, Rerun: text}, {Scenario: text, Verdict: result.Pass, Reason: text, Waived: text},
			},
		}, text),
	} {
		if strings.ContainsFunc(got, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) || strings.ToValidUTF8(got, "") != got {
			t.Errorf("the %s has a control character: %q", name, got)
		}
		// At the start of a line, the target's text could pass for a verdict.
		if !strings.Contains(got, "visible") || strings.Contains(got, "\nvisible") {
			t.Errorf("the %s drops the text or lets it start a line: %q", name, got)
		}
	}
}

func TestOnGitHubAProblemIsAnAnnotationAtItsLine(t *testing.T) {
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_WORKSPACE", filepath.Dir(t.TempDir()))
	f := result.Finding{Rule: "r", Severity: result.Violation, Message: "100%\n::error::", Code: []history.Source{{File: "a,b.py", Line: 7}}}
	config := filepath.Join(os.Getenv("GITHUB_WORKSPACE"), "shop", "retrydrill.yaml")
	got := summarise(result.Report{Run: result.Run{Config: config}, Trials: []result.Trial{found("a", result.Fail, f)}})
	if want := "\n::error file=shop/a%2Cb.py,line=7,title=retrydrill%3A r::100%25%0A::error::\n"; !strings.Contains(got, want) {
		t.Errorf("got:%s\nwant it to have: %s", got, want)
	}
}

// The other tests expect the output of any other place.
func TestMain(m *testing.M) {
	_ = os.Unsetenv("GITHUB_ACTIONS")
	os.Exit(m.Run())
}

func TestALogIsToldTheTimeLeftByThePaceOfTheTrialsThatRan(t *testing.T) {
	var out strings.Builder
	c, now := New(&out), time.Now()
	c.now = func() time.Time { return now }
	c.Expect(30, 20)
	for range 10 {
		c.Finished(found("a", result.Skipped))
	}
	for range 4 {
		now = now.Add(3 * time.Second)
		c.Finished(found("a", result.Pass))
	}
	if want := "14 of 30 trials, 0 failed, about 48 s left\n"; !strings.HasSuffix(out.String(), want) {
		t.Errorf("got:\n%s\nwant it to end with: %s", out.String(), want)
	}
}
