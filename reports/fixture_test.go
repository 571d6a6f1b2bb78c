package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/retrydrill/retrydrill/internal/history"
	"github.com/retrydrill/retrydrill/internal/problem"
	"github.com/retrydrill/retrydrill/internal/result"
)

// A script writes a small history of one operation, one event at a time.
type script struct {
	history.History
	now history.Moment
}

func newScript() *script {
	s := &script{}
	s.Setting.Contracts = []history.Contract{{Name: "shop", Key: "the Idempotency-Key header", Retention: 86400}}
	s.Operations = []history.Operation{{N: 1, ID: "op_1", Tenant: "acme", Params: history.Params{Amount: 4200}}}
	return s
}

func (s *script) tick() history.Moment {
	s.now.Seq++
	s.now.Ms += 10
	return s.now
}

func (s *script) deliver(worker string) *script {
	s.Deliveries = append(s.Deliveries, history.Delivery{N: len(s.Deliveries) + 1, Operation: 1, Worker: worker, Began: s.tick()})
	return s
}

func (s *script) worker() string { return s.Deliveries[len(s.Deliveries)-1].Worker }

func (s *script) send(r history.Request) *script {
	r.N, r.Worker, r.Destination, r.Delivery, r.Kind = len(s.Requests)+1, s.worker(), "shop", len(s.Deliveries), "payment"
	r.Arrived = s.tick()
	if r.Outcome == history.Committed {
		n := len(s.Effects) + 1
		s.Effects = append(s.Effects, history.Effect{N: n, Kind: "payment", ID: fmt.Sprint("pay_", n), Request: r.N, At: s.tick()})
	}
	r.Answered = s.tick()
	s.Requests = append(s.Requests, r)
	return s
}

func (s *script) attempt(key string, outcome history.Outcome) *script {
	status := map[history.Outcome]int{history.Declined: 402, history.Unavailable: 503}[outcome]
	call := history.Call{Class: history.Write, Route: "POST /pay", Method: "POST", URL: "/pay", Key: key, Params: map[string]string{"amount": "4200"}}
	return s.send(history.Request{Write: 1, Call: call, Outcome: outcome, Response: history.Response{Status: max(status, 200)}})
}

func (s *script) lost() *script {
	r := s.Request(len(s.Requests))
	r.Lost, r.Fault = true, "reset"
	return s
}

func (s *script) lookup() *script {
	return s.send(history.Request{Call: history.Call{Class: history.Lookup, Route: "GET /pay"}, Outcome: history.Read, Response: history.Response{Status: 200}})
}

func (s *script) claim(delivery int, state history.State) *script {
	s.Claims = append(s.Claims, history.Claim{Operation: 1, Delivery: delivery, Worker: s.worker(), At: s.tick(), State: state, How: "exit 0"})
	return s
}

func (s *script) reply(state history.State) *script  { return s.claim(len(s.Deliveries), state) }
func (s *script) status(state history.State) *script { return s.claim(0, state) }

func (s *script) mark(kind history.MarkKind, text string) *script {
	s.Marks = append(s.Marks, history.Mark{Kind: kind, At: s.tick(), Worker: s.worker(), Text: text})
	return s
}

func (s *script) jump(seconds float64) *script {
	s.now.Jumped += seconds
	return s.mark(history.Advanced, "time passes")
}

// trial passes unless it has findings that count.
func (s *script) trial(scenario, variant string, findings ...result.Finding) result.Trial {
	op := result.Operation{N: 1, ID: "op_1", Tenant: "acme", Saw: s.LastReply(1), Stored: s.LastStatus(1), Unknown: s.LastClaim(1).State == history.Unknown}
	for _, effect := range s.Effects {
		op.Effects = append(op.Effects, effect.N)
		if effect.N > 1 {
			op.Extra = append(op.Extra, effect.N)
		}
	}
	t := result.Trial{Scenario: scenario, Variant: variant, Verdict: result.Pass, Effects: len(s.Effects), Operations: []result.Operation{op}, History: &s.History}
	t.Findings = append([]result.Finding{}, findings...)
	t.Rerun = "retrydrill run --scenario " + t.Name()
	for _, f := range findings {
		if f.Counts(false) {
			t.Verdict = result.Fail
		}
	}
	return t
}

func violation(rule, cause string) result.Finding {
	return result.Finding{Rule: rule, Severity: result.Violation, Cause: cause, Message: "headline of " + rule, Observed: "what was seen", Inferred: "what is guessed", Mend: "what to do"}
}

func reportOf(trials ...result.Trial) *result.Report {
	r := &result.Report{Version: result.Version, Run: result.Run{Tool: "v1", Config: "retrydrill.yaml", Digest: "abc", Repeat: 1}, Trials: trials}
	for i := range r.Trials {
		r.Trials[i].Position = i
	}
	r.Conclude()
	r.Problems = problem.List(r)
	return r
}

// mixed has one trial of every kind.
func mixed() *result.Report {
	clean := func() *script {
		return newScript().deliver("a").attempt("k1", history.Committed).reply(history.Confirmed)
	}
	twice := newScript().deliver("a").attempt("key-one", history.Committed).lost().mark(history.Killed, "SIGKILL").jump(3600).
		deliver("b").attempt("key-two", history.Committed).reply(history.Confirmed).status(history.Confirmed)
	twice.Requests[1].Params["amount"] = "4300"
	duplicate := twice.trial("worker-restart", "kill", violation("duplicate-effect", "key-changed"))
	duplicate.Logs = []result.Log{{Worker: "b", Text: "\x1b[31mpaying again\x1b[0m\n"}}
	duplicate.Operations[0].ReconcileMs = 300

	unknown := newScript().deliver("a").attempt("k1", history.Committed).lost().reply(history.Unknown).status(history.Unknown).mark(history.Watched, "quiet for 1s")
	unknown.Claims[1].Attempts, unknown.Claims[1].Evidence = `[{"n":1}]`, `"connection reset"`
	stray := clean().send(history.Request{Call: history.Call{Class: history.Unrouted, Route: "GET /v9/nothing"}, Outcome: history.Invalid}).mark(history.Blocked, "elsewhere.test")
	waived := violation("false-failure", "")
	waived.Waived = "known, mended next week"
	return reportOf(
		clean().trial("clean", ""),
		clean().trial("outage", "503", violation("retry-storm", "no-limit")),
		duplicate,
		unknown.trial("manual-review", "", result.Finding{Rule: "left-unknown", Severity: result.Warning, Message: "could have found out"}),
		stray.trial("declined", "once", waived),
		result.Trial{Scenario: "key-expiry", Variant: "killed", Verdict: result.Inconclusive, Reason: "set target.clock", Findings: []result.Finding{}},
		result.Trial{Scenario: "tenant-scope", Verdict: result.Skipped, Reason: "one tenant", Findings: []result.Finding{}},
		result.Trial{Scenario: "spec", Variant: "pays once & only once", Verdict: result.Fail, Reason: "Expected 2 to equal 1", Findings: []result.Finding{}},
	)
}

func written(t *testing.T, r *result.Report) string {
	t.Helper()
	dir := t.TempDir()
	NewWithT(t).Expect(Write(dir, r)).To(Succeed())
	return dir
}

func contents(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// annotated passes, but has notes, an unfinished operation, a call, a batch and the harness's own marks.
func annotated() *result.Report {
	token := history.Request{Call: history.Call{Class: history.Plain, Route: "POST /token"}, Outcome: history.Unchanged, Response: history.Response{Status: 200}, Fault: "toxic"}
	s := newScript().deliver("a").send(token).attempt("k", history.Committed)
	s.Effects = append(s.Effects, history.Effect{N: 2, Kind: "payment", ID: "pay_2", Request: 2, At: s.Requests[1].Answered})
	s.Requests[1].Answered = s.tick()
	s.mark(history.Unreachable, "connections are refused").mark(history.Waited, "it had exited").mark(history.CutShort, "after 10 attempts").mark("of-a-later-version", "").status(history.Unknown)
	s.Claims[0].Failed, s.Claims[0].How = true, "exit 2"
	t := s.trial("outage", "503-write-3")
	t.Write, t.Notes = "write 3 of 3: POST /refunds", []string{"The outage was cut short."}
	t.Operations[0].Extra, t.Operations[0].Unfinished = nil, true
	r := reportOf(t)
	r.Notes, r.Run.Promise = []string{"The field amount follows the operation."}, "at-least-once"
	return r
}
