package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/result"
)

func cleanWrite(kind string, more ...string) history.CleanWrite {
	params := map[string]string{"amount": amountVariable, "text": textVariable}
	for pair := range slices.Chunk(more, 2) {
		params[pair[0]] = pair[1]
	}
	return history.CleanWrite{Destination: "bank", Route: "POST /" + kind, Kind: kind, Params: params}
}

// settings are the words that may follow "given" in a story.
var settings = map[string]func(*history.Setting){
	"keyless":  func(s *history.Setting) { s.Contracts[0].Key, s.Contracts[0].Retention = "", 0 },
	"findable": func(s *history.Setting) { s.Contracts[0].Findable = []string{"payment"} },
	"no-clock": func(s *history.Setting) { s.Clock = "none" },
	"clock":    func(s *history.Setting) { s.Clock = "offset" },
	"tool":     func(s *history.Setting) { s.IdempotentTool = "pay" },
	"cents":    func(s *history.Setting) { s.Writes[0].Params["amount"] = amountVariable + "*100" },
	"up-to-2":  func(s *history.Setting) { s.Expect[0].Max = 2 },
	"no-limit": func(s *history.Setting) { s.Expect[0].Max = -1 },
	"3-parts": func(s *history.Setting) {
		s.Writes = []history.CleanWrite{cleanWrite("payment", "part", "1"), cleanWrite("payment", "part", "2"), cleanWrite("payment", "part", "3")}
		s.Expect[0].Min, s.Expect[0].Max = 3, 3
	},
	"customer-first": func(s *history.Setting) {
		s.Writes, s.Expect = slices.Insert(s.Writes, 0, cleanWrite("customer")), append(s.Expect, history.Expectation{Kind: "customer", Max: 1})
	},
	"refunds": func(s *history.Setting) {
		s.Expect = append(s.Expect, history.Expectation{Kind: "refund", Max: -1, Undoes: "payment"})
	},
	"saga": func(s *history.Setting) {
		s.Writes = append(s.Writes, cleanWrite("seat"))
		s.Expect = append(s.Expect, history.Expectation{Kind: "seat", Min: 1, Max: 1}, history.Expectation{Kind: "refund", Max: -1, Undoes: "payment"})
	},
	"dollars": func(s *history.Setting) { s.Writes[0].Params["currency"] = "usd" },
	"then-refund": func(s *history.Setting) {
		s.Writes = append(s.Writes, cleanWrite("refund"))
		s.Expect = append(s.Expect, history.Expectation{Kind: "refund", Min: 1, Max: -1, Undoes: "payment"})
	},
	"mail-on-webhook": func(s *history.Setting) {
		mail := cleanWrite("mail")
		mail.AfterWebhook = true
		s.Writes, s.Expect = append(s.Writes, mail), append(s.Expect, history.Expectation{Kind: "mail", Min: 1, Max: 1})
	},
}

// In place of a cause, a row may want one of these.
const (
	safe  = "(no violation at all, and nothing from this rule)"
	other = "(nothing from this rule, but a violation of another)"
)

// table holds stories and the cause that a rule should find in each, with " (warning)" where it lowers its severity.
type table []struct{ name, story, want string }

func (rows table) judge(t *testing.T, rule string) {
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			h := story(row.story)
			findings := Judge(h).Findings
			var causes []string
			for _, f := range findings {
				readsWell(t, h, f)
				if f.Rule == rule && slices.Contains(Rules(f.Severity), rule) {
					causes = append(causes, f.Cause)
				} else if f.Rule == rule {
					causes = append(causes, f.Cause+" ("+string(f.Severity)+")")
				}
			}
			got := strings.Join(causes, ", ")
			if got == "" {
				got = map[bool]string{false: safe, true: other}[slices.ContainsFunc(findings, violates)]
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
