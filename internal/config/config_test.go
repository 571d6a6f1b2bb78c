package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/history"
)

const (
	stored = "testdata/v1/retrydrill.yaml"
	// head ends on line 3, and least on line 4; what follows either may go on under target.
	head  = "version: 1\ndestination: stripe-v1\ntarget:\n"
	least = head + "  deliver: ./pay\n"
)

// load reads a config from a folder of its own, which also holds the files given as names and texts.
func load(t *testing.T, text string, files ...string) (*Config, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "shop [new]")
	files = append(files, "retrydrill.yaml", text)
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(dir, "retrydrill.yaml"))
}

func mustLoad(t *testing.T, text string, files ...string) *Config {
	t.Helper()
	c, err := load(t, text, files...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestVersion1KeepsLoadingWhole(t *testing.T) {
	c, err := Load(stored)
	if err != nil {
		t.Fatal(err)
	}
	for i := range c.Target.Services {
		c.Target.Services[i].node = nil // its place in the file
	}
	same(t, "target", c.Target, Target{
		Deliver: &Action{
			Method: "POST", Path: "/orders/${DRILL_OP}", Headers: map[string]string{"X-Tenant": "${DRILL_TENANT}"},
			body: `{"amount":"${DRILL_AMOUNT}","plan":"${DRILL_PARAM_PLAN}"}`,
		},
		Prepare: []*Action{{Command: "./shop user", Captures: Captures{{Name: "user", Path: "user.id"}}}, {
			Method: "POST", Path: "/login", form: map[string]string{"user": "${DRILL_CAPTURE_USER}"},
			Captures: Captures{{Name: "csrf", Cookie: "csrftoken"}, {Name: "cart", Header: "Location", Pattern: regexp.MustCompile(`/carts/(\d+)`)}},
		}},
		Status:  &Action{SQL: "SELECT * FROM orders WHERE id = ${DRILL_OP}"},
		Recover: &Action{Tool: "reconcile"}, Idle: &Action{Command: "./shop idle"},
		Setup: "./shop migrate", Start: Roles{{"api", "./shop api"}, {"consumer", "./shop consume"}}, Ready: Roles{{"api", "/healthz"}},
		Migrate: "./shop schema",
		MCP:     MCP{Command: "./shop mcp"}, Image: "shop:test", Webhook: Webhook{Path: "/webhooks"}, Tenants: true, Network: OpenNetwork, Reach: []string{"search.test"},
		Switches: Switches{"postgres": true, "mysql": false, "redis": true}, Services: Services{{Name: "cache", Start: "./shop cache"}, {Name: "search", Image: "search:test", Port: 9200}},
		Clock: Offset, Lease: 300 * second, RetryHorizon: 48 * 3600 * second,
		Claim: Claim{
			State: "order.status", Receipt: "order.payment", Attempts: "order.tries", Evidence: "order.errors",
			States: States{"paid": history.Confirmed, "declined": history.Failed},
			HTTP:   Codes{200: history.Pending, 303: history.Confirmed}, Exit: Codes{},
		},
		OnChange: OnChange(history.Revise),
		Env:      map[string]string{"ROOMS_URL": "${DRILL_URL_ROOMS}", "CONSUMER": "127.0.0.1:${DRILL_PORT_CONSUMER}"}, PassEnv: []string{"LICENSE"},
	})
	same(t, "promise", c.Promise, Promise(history.Once))
	same(t, "expect", c.Expect.Kinds, []history.Expectation{
		{Kind: "payment", Min: 1, Max: 1}, {Kind: "customer", Max: 1}, {Kind: "refund", Max: -1, Undoes: "payment"},
	})
	same(t, "timeouts", c.Timeouts, Timeouts{60 * second, 2 * second, 3 * second, 2 * second / 5, 5 * second})
	same(t, "build, max_attempts and params", fmt.Sprintln(c.Build, c.MaxAttempts, c.Operation.Params), "make shop 12 map[plan:gold]\n")
	waivers, _ := c.Waivers("key-expiry", "after-success")
	same(t, "waiver", waivers, []history.Excuse{{Harm: history.Harm{Rule: "duplicate-effect"}, Reason: "The queue drops old jobs."}})
	same(t, "plans", fmt.Sprintln(len(c.Plans), c.Plans[0].Name, len(c.Plans[0].Steps)), "1 lost 2\n")
	var names []string
	for _, contract := range c.Contracts {
		names = append(names, contract.Name())
	}
	same(t, "destinations", names, []string{"stripe-v1", "crm", "rooms", "queue", "chat", "carrier"})
	same(t, "the contract's kinds", len(c.Contracts[2].Kinds()), 3)
	same(t, "the shortest retention", c.Retention(), 2*time.Hour)
}

func TestDefaults(t *testing.T) {
	c := mustLoad(t, least+"timeouts: {hang: 9s}\nmax_attempts:\n")
	same(t, "defaults", fmt.Sprint(c.MaxAttempts, c.Timeouts), "30 {30s 20s 20s 1s 9s}")
	for destination, want := range map[string]time.Duration{"stripe-v1": time.Hour, "whatsapp": time.Hour, "{retention: 10m}": 5 * time.Minute} {
		same(t, "the lease at "+destination, mustLoad(t, withDestination(destination)).Lease(), want)
	}
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	const clean = least + "  clock: offset\n  tenants: true\n  lease: 5m\n  claim: {states: {paid: confirmed}}\nexpect: {payment: 1}\nmax_attempts: 10\n"
	meaning := func(c *Config) string {
		return fmt.Sprint(c.Target.Deliver, c.Target.Clock, c.Target.Tenants, c.Target.Lease, c.Target.Claim, c.Expect.Kinds, c.MaxAttempts, c.Contracts[0].Name())
	}
	want := meaning(mustLoad(t, clean))
	for name, text := range map[string]string{
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":                "\ufeff" + clean,
		"blank lines":        "\n" + strings.ReplaceAll(clean, "\n", "\n\n"),
		"trailing spaces":    strings.ReplaceAll(clean, "\n", " \t\n"),
		"tabs after colons":  strings.ReplaceAll(clean, ": ", ":\t"),
		"capitals":           strings.Replace(strings.ToUpper(clean), "./PAY", "./pay", 1),
		"quotes":             strings.NewReplacer(": 10", `: "10"`, ": 1", ": '1'", "true", `"true"`).Replace(clean),
		"a leading zero":     strings.Replace(clean, "10", "010", 1),
		"document markers":   "---\n" + clean + "---\n",
		"no last line break": strings.TrimSpace(clean),
	} {
		t.Run(name, func(t *testing.T) { same(t, "meaning", meaning(mustLoad(t, text)), want) })
	}
}

func TestValuesStayAsWritten(t *testing.T) {
	for _, value := range []string{"007", "1.10", "2026-01-01", "yes", "No", "True", "0x1F", "1e3", "1_000", "12:30", "+15550001111", "null", "~", ""} {
		c := mustLoad(t, fmt.Sprintf(head+"  start: ./shop\n  deliver:\n    http: GET /\n    headers:\n      X: %s\n  env:\n    X: %[1]s\n"+
			"operation:\n  params:\n    x: %[1]s\n", value))
		same(t, "env, params and headers", []string{c.Target.Env["X"], c.Operation.Params["x"], c.Target.Deliver.Headers["X"]}, []string{value, value, value})
	}
}

func TestDigestFollowsMeaning(t *testing.T) {
	const text, plan = "version: 1\ndestination: api.yaml\ntarget: {deliver: ./pay}\nplans: [p.yaml]\n", "version: 1\nsteps: [{deliver: a}]\n"
	digest := func(text, contract, plan string) string {
		return mustLoad(t, text, "api.yaml", contract, "p.yaml", plan).Digest
	}
	base := digest(text, "retention: 1h", plan)
	same(t, "with comments and CRLF", digest("# Shop\r\n"+text, "retention: 1h", "# A plan\n"+plan), base)
	for what, other := range map[string]string{
		"config":   digest(text+"max_attempts: 3", "retention: 1h", plan),
		"contract": digest(text, "retention: 2h", plan),
		"plan":     digest(text, "retention: 1h", strings.Replace(plan, ": a", ": b", 1)),
	} {
		if other == base {
			t.Errorf("the digest stays the same with another %s", what)
		}
	}
}

func TestPlans(t *testing.T) {
	const plan = "version: 1\nsteps: [{deliver: a}]\n"
	files := []string{"p/one.yaml", plan, "p/two.yaml", plan, "q/one.yaml", plan, "bad.yaml", "version: 1\nsteps:\n  - kil: a\n"}
	same(t, "plans that two patterns match", len(mustLoad(t, least+"plans: [p/*.yaml, p/one.yaml]", files...).Plans), 2)
	for list, want := range map[string]string{
		"- p/one.yaml\n- q/one.yaml": "would both run as plan/one",
		"- p/one.yaml\n- r/*.yaml":   "line 7: no plan file matches r/*.yaml",
		"- bad.yaml":                 `bad.yaml: line 3: unknown key "kil"; did you mean "kill"?`,
	} {
		_, err := load(t, least+"plans:\n"+list, files...)
		refused(t, err, want)
	}
}

func TestWaivers(t *testing.T) {
	known := Vocabulary{Scenarios: []string{"outage", "declined"}, Rules: []string{"retry-storm", "no-backoff"}, Kinds: []string{"payment"}}
	c := mustLoad(t, least+"waive:\n- {scenario: Outage, variant: 503, rule: Retry-Storm, reason: one}\n- {scenario: declined, reason: all}\n"+
		"- {rule: no-backoff, effect: Payment, route: 'POST  /a', reason: anywhere}")
	if err := c.CheckWaivers(known); err != nil {
		t.Fatal(err)
	}
	const anywhere = "{{no-backoff payment POST /a} anywhere}]"
	for trial, want := range map[[2]string]string{
		{"outage", "503-write-2"}: "[{{retry-storm  } one} " + anywhere, {"outage", "503-lasting"}: "[" + anywhere, {"declined", "once"}: "[{{  } all} " + anywhere + "all",
	} {
		excuses, ofDoubt := c.Waivers(trial[0], trial[1])
		same(t, fmt.Sprint(trial), fmt.Sprint(excuses)+ofDoubt, want)
	}
	for waiver, want := range map[string]string{
		"scenario: decline":                   `line 6: unknown scenario "decline"; did you mean "declined"?`,
		"scenario: outage, rule: storm":       `line 6: unknown rule "storm"`,
		"scenario: outage, effect: paymnet":   `line 6: unknown kind of effect "paymnet"; did you mean "payment"?`,
		"scenario: outage, operation: refund": `line 6: unknown operation "refund"; there are none`,
	} {
		refused(t, mustLoad(t, least+"waive:\n- {"+waiver+", reason: one}").CheckWaivers(known), want)
	}
}
