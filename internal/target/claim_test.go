package target

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/history"
)

func TestClaimIsInferredFromTheEnding(t *testing.T) {
	service := config.Roles{{Value: "./shop"}}
	command := &config.Target{Deliver: &config.Action{Command: "./pay"}}
	feeder := &config.Target{Deliver: &config.Action{Command: "./enqueue"}, Start: service}
	web := &config.Target{Deliver: &config.Action{Method: "POST", Path: "/"}, Start: service}
	tool := &config.Target{Deliver: &config.Action{Tool: "pay"}, MCP: config.MCP{Command: "./shop"}}
	for _, row := range []struct {
		target            *config.Target
		reply             Reply
		asReply, asStatus history.State
	}{
		{command, Reply{How: "exit 0", Ending: Succeeded, Output: "done"}, history.Confirmed, history.Unknown},
		{command, Reply{How: "exit 0, no output", Ending: Succeeded, Output: " \r\n"}, history.Confirmed, history.Absent},
		{command, Reply{How: "exit 0, no state", Ending: Succeeded, Output: `{"id": 1}`}, history.Confirmed, history.Unknown},
		{command, Reply{How: "exit 0, a null state", Ending: Succeeded, Output: `{"state": null}`}, history.Confirmed, history.Unknown},
		{command, Reply{How: "a silent exit 1", Ending: NotFound}, history.Unknown, history.Absent},
		{command, Reply{How: "exit 2", Ending: Errored}, history.Unknown, history.Unknown},
		{command, Reply{How: "killed", Ending: Died, Output: `{"state": "confirmed"}`}, history.Unknown, history.Unknown},
		{feeder, Reply{How: "exit 0, feeding a worker", Ending: Succeeded}, history.Pending, history.Absent},
		{feeder, Reply{How: "exit 2, feeding a worker", Ending: Errored}, history.Unknown, history.Unknown},
		{web, Reply{How: "HTTP 201", Ending: Succeeded, Status: 201, Output: "{}"}, history.Confirmed, history.Unknown},
		{web, Reply{How: "HTTP 200, null", Ending: Succeeded, Status: 200, Output: "null\n"}, history.Confirmed, history.Absent},
		{web, Reply{How: "HTTP 202", Ending: Accepted, Status: 202}, history.Pending, history.Unknown},
		{web, Reply{How: "HTTP 404", Ending: NotFound, Status: 404, Output: "not found"}, history.Rejected, history.Absent},
		{web, Reply{How: "HTTP 409", Ending: Refused, Status: 409}, history.Rejected, history.Unknown},
		{web, Reply{How: "HTTP 503", Ending: Errored, Status: 503}, history.Unknown, history.Unknown},
		{web, Reply{How: "no answer", Ending: Died}, history.Unknown, history.Unknown},
		{web, Reply{How: "no row", Ending: NotFound}, history.Unknown, history.Absent},
		{tool, Reply{How: "a tool result", Ending: Succeeded, Output: "Paid."}, history.Confirmed, history.Unknown},
		{tool, Reply{How: "a tool error", Ending: Errored, Output: "It failed."}, history.Unknown, history.Unknown},
	} {
		if c, err := ReadReply(row.target, row.reply); err != nil || c.State != row.asReply || !c.Inferred || c.How != row.reply.How || c.HTTP != row.reply.Status {
			t.Errorf("%s, as a reply: got %+v, %v; want %s", row.reply.How, c, err, row.asReply)
		}
		if c, err := ReadStatus(row.target, row.reply); err != nil || c.State != row.asStatus || !c.Inferred || c.HTTP != row.reply.Status {
			t.Errorf("%s, as a status: got %+v, %v; want %s", row.reply.How, c, err, row.asStatus)
		}
	}
}

func TestClaimThatIsStatedWinsOverTheEnding(t *testing.T) {
	target := &config.Target{Deliver: &config.Action{Command: "./pay"}}
	for _, state := range history.States() {
		for _, ending := range []Ending{Errored, Succeeded, Accepted, Refused, NotFound} {
			c, err := ReadReply(target, Reply{Ending: ending, Output: `{"state": " ` + strings.ToUpper(string(state)) + `"}`})
			if err != nil || c.State != state || c.Inferred {
				t.Errorf("%s with the ending %d: got %+v, %v", state, ending, c, err)
			}
		}
	}
}

func TestClaimIsFoundInTheOutput(t *testing.T) {
	const claim = `{"state": "failed", "receipt": "pi_1"}`
	flood := func(text string) string { return strings.Repeat(text, (outputLimit-100)/len(text)) }
	for name, output := range map[string]string{
		"among logs":                   "starting\nINFO result=" + claim + " took=3ms\nbye\n",
		"in colour, with BOM and CRLF": "\ufeff\x1b[32m" + claim + "\x1b[0m\r\n",
		"on many lines":                "log\n{\r\n  \"state\": \"failed\",\n\n  \"receipt\": \"pi_1\"\n}\nlog",
		"after an earlier claim":       `{"state": "pending", "receipt": "no"}` + claim,
		"before a structured log":      claim + "\n" + `{"level": "info", "job": {"state": "confirmed"}}`,
		"with a state nested in it":    `{"state": "failed", "receipt": "pi_1", "tries": [{"state": "confirmed"}]}`,
		"with braces in a string":      `{"note": "} {\"state\": \"confirmed\"} {", "state": "failed", "receipt": "pi_1"}`,
		"in a list":                    "[" + claim + "]",
		"after unbalanced braces":      "}} map{a:1 {{ {'py': 1} {\"cut\": \"off\n" + claim,
		"inside what never closes":     `{"cut": ` + claim + "\n",
		"before half an object":        claim + `{"state": "confirmed", "rec`,
		"after bytes that are no text": "\x00\xff{\xfe" + claim,
		"after a flood of text":        flood("retrying\n") + claim,
		"after a flood of logs":        flood(`{"level": "debug", "msg": "a line of an ordinary structured log"}`+"\n") + claim,
		"after a flood of cut logs":    flood(`{"level": "debug", "msg": "a line of a structured log, cut sho`+"\n") + claim,
		"after a flood of braces":      strings.Repeat("{", 50_000) + claim,
		"after a flood of open ones":   strings.Repeat("{\"a\":\n", 5000) + claim,
		"before a flood of open ones":  claim + strings.Repeat(`{"a":`, 2000),
	} {
		c, err := ReadStatus(&config.Target{}, Reply{Ending: Succeeded, Output: output})
		if err != nil || c.State != history.Failed || c.Inferred || c.Receipt != "pi_1" {
			t.Errorf("%s: got %s with the receipt %q, %v", name, c.State, c.Receipt, err)
		}
	}
}

func TestClaimAtTheTargetsOwnPaths(t *testing.T) {
	target := &config.Target{Claim: config.Claim{
		State: "order.status", Receipt: "order.ids.0", Attempts: "tries", Evidence: "log",
		States: config.States{"paid": history.Confirmed, "true": history.Confirmed},
	}}
	for output, want := range map[string]history.Claim{
		`{"order": {"status": "Paid", "ids": [12345678901234567890]}, "tries": 2, "log": ["EOF"]}`: {
			State: history.Confirmed, Receipt: "12345678901234567890", Attempts: "2", Evidence: `["EOF"]`,
		},
		`{"order": {"status": true}}`: {State: history.Confirmed},
		`{"order": {"status": "unknown", "ids": [null]}, "tries": 0, "log": [ ]}`: {State: history.Unknown},
		`{"state": "confirmed", "order": {"ids": ["pi_1"]}}`:                      {State: history.Unknown, Inferred: true, Receipt: "pi_1"},
	} {
		want.Text = output
		if got, err := ReadStatus(target, Reply{Ending: Succeeded, Output: "log\n" + output}); err != nil || got != want {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
	}
}

func TestClaimIsStatedByACodeThatTheConfigLists(t *testing.T) {
	paths := config.Claim{
		HTTP: config.Codes{200: history.Pending, 303: history.Confirmed, 404: history.Failed, 502: history.Failed},
		Exit: config.Codes{0: history.Confirmed, 3: history.Failed},
	}
	web := &config.Target{Deliver: &config.Action{Method: "POST", Path: "/"}, Claim: paths}
	command := &config.Target{Deliver: &config.Action{Command: "./pay"}, Claim: paths}
	for _, row := range []struct {
		target            *config.Target
		reply             Reply
		asReply, asStatus string
	}{
		{web, Reply{How: "HTTP 200", Ending: Succeeded, Status: 200, Output: "{}"}, "pending", "pending"},
		{web, Reply{How: "HTTP 200 with a state", Ending: Succeeded, Status: 200, Output: `{"state": "failed"}`}, "failed", "failed"},
		{web, Reply{How: "HTTP 303", Ending: Errored, Status: 303}, "confirmed", "confirmed"},
		{web, Reply{How: "HTTP 404", Ending: NotFound, Status: 404}, "failed", "absent, inferred"},
		{web, Reply{How: "HTTP 502", Ending: Errored, Status: 502}, "failed", "unknown, inferred"},
		{web, Reply{How: "HTTP 409, not listed", Ending: Refused, Status: 409}, "rejected, inferred", "unknown, inferred"},
		{web, Reply{How: "a silent exit 0 beside an http deliver", Ending: Succeeded, Exit: new(0)}, "confirmed", "confirmed"},
		{command, Reply{How: "a silent exit 0", Ending: Succeeded, Exit: new(0)}, "confirmed", "absent, inferred"},
		{command, Reply{How: "exit 3", Ending: Errored, Exit: new(3)}, "failed", "failed"},
		{command, Reply{How: "killed", Ending: Died}, "unknown, inferred", "unknown, inferred"},
	} {
		spell := func(c history.Claim, err error) string {
			if err != nil {
				t.Fatal(err)
			}
			if c.Inferred {
				return string(c.State) + ", inferred"
			}
			return string(c.State)
		}
		asReply, asStatus := spell(ReadReply(row.target, row.reply)), spell(ReadStatus(row.target, row.reply))
		if asReply != row.asReply || asStatus != row.asStatus {
			t.Errorf("%s: got the reply %q and the status %q, want %q and %q", row.reply.How, asReply, asStatus, row.asReply, row.asStatus)
		}
	}
}

func TestClaimWithAWordThatHasNoMeaning(t *testing.T) {
	c, err := ReadReply(&config.Target{Deliver: &config.Action{Command: "./pay"}}, Reply{Ending: Succeeded, Output: `{"state": "bounced"}`})
	if c.State != history.Unknown || err == nil || !strings.Contains(err.Error(), `target.claim.states: {"bounced"`) {
		t.Errorf("got %s, %v; want unknown, and the line to add", c.State, err)
	}
}

func withPattern(t testing.TB, pattern string) *config.Target {
	t.Helper()
	target := &config.Target{Deliver: &config.Action{Command: "./pay"}}
	if err := yaml.Unmarshal([]byte("{state: {pattern: '"+pattern+"'}, states: {ok: confirmed, error: failed}}"), &target.Claim); err != nil {
		t.Fatal(err)
	}
	return target
}

func TestClaimByAPattern(t *testing.T) {
	for _, row := range []struct {
		pattern, output string
		stated          history.State
	}{
		{`^\w+$`, " OK \n", history.Confirmed},
		{`^\w+$`, "starting up\r\nerror\r\nthat is all", history.Failed},
		{`^\w+$`, "pending\nok", history.Confirmed},
		{`\w+`, "error: order 12", history.Failed},
		{`\w*`, "-> error", history.Failed},
		{`status=(\w+)`, "status=pending\nstatus=ok took=3ms\nbye", history.Confirmed},
		{`<b>\s*(\w+)\s*</b>`, "<b>\n  error\n</b>", history.Failed},
		{`(ok)|error`, "error", history.Failed},
		{`^\w+$`, "error\n" + `{"state": "confirmed"}`, history.Failed},
		{`^\w+$`, `{"state": "failed"}`, ""},
		{`^\w+$`, "", ""},
	} {
		c, err := ReadReply(withPattern(t, row.pattern), Reply{Ending: Succeeded, Output: row.output})
		if err != nil || c.Inferred != (row.stated == "") || (!c.Inferred && c.State != row.stated) || c.Text != strings.TrimSpace(row.output) {
			t.Errorf("%s in %q: got %+v, %v", row.pattern, row.output, c, err)
		}
	}
	if c, _ := ReadReply(withPattern(t, `\w+`), Reply{Ending: Died, Output: "ok"}); c.State != history.Unknown {
		t.Errorf("a worker that died claims %s", c.State)
	}
	if c, err := ReadStatus(withPattern(t, `\w+`), Reply{Ending: Succeeded, Output: "maybe"}); c.State != history.Unknown || err == nil {
		t.Errorf("a word without a meaning gives %s, %v", c.State, err)
	}
}

func FuzzMatchedWord(f *testing.F) {
	f.Add("a=1\r\nb= \nok")
	pattern := withPattern(f, `=(\s*\w*)|^\w*$`).Claim.StatePattern
	f.Fuzz(func(t *testing.T, text string) {
		if word := matchedWord(pattern, text); !strings.Contains(text, word) {
			t.Errorf("found %q in %q", word, text)
		}
	})
}
