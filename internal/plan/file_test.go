package plan

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// everything is what testdata/v1.yaml holds.
var everything = &Plan{Version: 1, Story: "All that can go wrong.", Steps: []Step{
	{Add: SameParams}, {Webhooks: Withhold}, {Fault: Reset, Write: 2, Throughout: true}, {Fault: Unavailable, Lookups: true},
	{Hold: AfterCommit, Route: "POST /v1/refunds", Then: []Step{{Kill: Sender}, {Retry: Other}}}, {Hold: BeforeKey},
	{Deliver: "a"}, {Await: 2}, {Pause: "a"}, {Advance: yamlfile.Duration(25*time.Hour + 30*time.Minute)},
	{Deliver: "b", Operation: 2}, {Resume: "a"}, {Release: 1}, {Drop: 2}, {Deliver: "b", Changed: true}, {Terminate: "b"}, {Do: Review},
}}

// additions has the keys that testdata/v1.yaml lacks.
var additions = &Plan{Version: 1, Steps: []Step{
	{Start: "b"}, {Fault: ConnectTimeout}, {Toxic: &Toxic{"latency", map[string]int{"latency": 300}}, Throughout: true, Optional: true},
	{Hold: BeforeKey, Long: true}, {Deliver: "a"}, {Await: 1}, {Deliver: Other},
	{Deliver: "a", Lose: Reply}, {Deliver: "a", With: &Step{Deliver: "b", Changed: true}},
	{Hold: AfterStatement, Statement: 3}, {Fault: Close, SQL: "UPDATE job"}, {Do: ReadOnlyStore},
	{Fault: Error, Turn: 1}, {Hold: BeforeAnswer, Turn: 2},
	{Fault: Unavailable, Required: true}, {Deliver: "a", Enqueue: true}, {Do: DropService, Service: "broker"},
}}

func loadText(t *testing.T, text string) (*Plan, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plan.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func forgetLines(steps []Step) {
	for i := range steps {
		steps[i].Line = 0
		forgetLines(steps[i].Then)
		if with := steps[i].With; with != nil {
			with.Line = 0
		}
	}
}

func loadsAs(t *testing.T, text string, want *Plan) {
	t.Helper()
	got, err := loadText(t, text)
	if err != nil {
		t.Fatal(err)
	}
	if forgetLines(got.Steps); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestVersion1KeepsLoadingWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	clean := string(stored)
	for name, text := range map[string]string{
		"as stored":       clean,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank and space": strings.ReplaceAll(clean, "\n", "  \n\n"),
		"quoted":          strings.NewReplacer(": 1\n", ": '1'\n", ": 2\n", ": \"2\"\n", "true", "'true'").Replace(clean),
		"capitals":        strings.NewReplacer("version:", "Version:", "fault: reset", "FAULT: Reset", "sender", "Sender", "25h", "25H").Replace(clean),
	} {
		t.Run(name, func(t *testing.T) { loadsAs(t, text, everything) })
	}
	for field := range reflect.TypeFor[Step]().Fields() {
		uses := func(s Step) bool { return !reflect.ValueOf(s).FieldByIndex(field.Index).IsZero() }
		if field.Name != "Line" && !slices.ContainsFunc(slices.AppendSeq(slices.Clone(additions.Steps), everything.Walk), uses) {
			t.Errorf("no plan here uses %s", field.Name)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	awkward := &Plan{Version: 1, Story: "no: \"yes\"\n# 007", Steps: []Step{{Deliver: "007"}, {Deliver: "null"}, {Advance: yamlfile.Duration(1500 * time.Millisecond)}}}
	for _, fault := range Faults() {
		awkward.Steps = append(awkward.Steps, Step{Fault: fault})
		if fault == SerializationFailure {
			awkward.Steps[len(awkward.Steps)-1].SQL = "n = ? # 'x'"
		}
	}
	awkward.Steps = append(awkward.Steps, Step{Fault: Reset, Route: "POST /a/{id}"})
	for _, p := range []*Plan{everything, additions, awkward} {
		text, err := p.YAML()
		if err != nil {
			t.Fatal(err)
		}
		loadsAs(t, string(text), p)

		// A plan that is copied out of report.json is a plan file too.
		if text, err = json.Marshal(p); err != nil {
			t.Fatal(err)
		}
		loadsAs(t, string(text), p)
		var back Plan
		if err := json.Unmarshal(text, &back); err != nil || !reflect.DeepEqual(&back, p) {
			t.Errorf("%s comes back as %+v, %v", text, back, err)
		}
	}
}

func TestStepsMayBeMerged(t *testing.T) {
	loadsAs(t, "version: 1\nsteps: [&lost {fault: reset}, {<<: *lost, write: 2}, {deliver: a}]",
		&Plan{Version: 1, Steps: []Step{{Fault: Reset}, {Fault: Reset, Write: 2}, {Deliver: "a"}}})
}

func TestRefusalNamesFileAndLine(t *testing.T) {
	const head = "version: 1\nsteps:\n- deliver: a\n" // the next line is 4
	for _, row := range [][2]string{
		{"steps: [{deliver: a}]", `line 1: a plan starts with "version: 1"`},
		{"stages: []\nversion: 2", `line 2: this retrydrill reads plans of version 1, not "2"`},
		{"version: 1\nstep: []", `line 2: unknown key "step"; did you mean "steps"?`},
		{"version: 1\nsteps: {deliver: a}", "line 2: steps must be a list"},
		{"version: 1\nsteps: [{fault: reset}]", "line 1: the plan delivers nothing"},
		{"version: 1\nsteps: [{hold: after-key, then: [{deliver: b}]}]", "line 1: the plan delivers nothing"},
		{"version: 1\nsteps: [{deliver: a, changed: true}]", "line 2: changed needs an earlier delivery"},
		{head + strings.Repeat("- deliver: a\n", 200), "line 1: the plan has 201 steps; the limit is 200"},
		{head + "- recover", "line 4: this must be a map"},
		{head + "- delivr: a", `line 4: unknown key "delivr"; did you mean "deliver"?`},
		{head + "- write: 1\n  fault: rest", `line 5: unknown fault "rest"; did you mean "reset"?`},
		{head + "- hold: after-comit", `line 4: unknown hold "after-comit"; did you mean "after-commit"?`},
		{head + "- add: same", `line 4: unknown add "same"`},
		{head + "- webhooks: twise", `line 4: unknown webhooks "twise"; did you mean "twice"?`},
		{head + "- do: recovr", `line 4: unknown do "recovr"; did you mean "recover"?`},
		{head + "- advance: 25", `line 4: "25" is not a length of time`},
		{head + "- write: 1", "line 4: the step does nothing"},
		{head + "- {kill: a, deliver: b}", "line 4: the step has both deliver and kill"},
		{head + "- await: 1", "line 4: there is no hold 1; 0 come before this step"},
		{head + "- {deliver: a, operation: 2}", "line 4: there is no operation 2"},
		{head + "- {fault: reset, write: -1}", "line 4: writes count from 1"},
		{head + "- {deliver: a, write: 1}", "line 4: write, route and lookups belong to a fault or a hold"},
		{head + "- {fault: decline, lookups: true}", "line 4: look-ups have no write number"},
		{head + "- {fault: late, throughout: true}", "line 4: throughout belongs to a fault"},
		{head + "- {fault: reset, then: [{kill: a}]}", "line 4: then belongs to a hold"},
		{head + "- hold: after-key\n  then:\n  - hold: after-commit", "line 6: a hold or an add cannot stand under then"},
		{head + "- {retry: a, changed: true}", "line 4: changed belongs to a deliver step"},
		{head + "- deliver: ../a", `line 4: "../a" is not a worker's name`},
		{head + "- kill: sender", `line 4: "sender" has a meaning only under a hold's then`},
		{head + "- toxic: {type: latncy}", `line 4: unknown toxic "latncy"; did you mean "latency"?`},
		{head + "- toxic: {type: latency, latency: 5}", `line 4: unknown key "latency"`},
		{head + "- toxic: {type: latency, attributes: {ms: 5}}", `line 4: unknown attribute of latency "ms"`},
		{head + "- toxic: {type: latency}", "line 4: the toxic latency delays nothing"},
		{head + "- toxic: {type: slicer}", "line 4: the average_size of the toxic slicer must be from 1"},
		{head + "- {fault: refused, write: 1}", "line 4: refused stops every connection"},
		{head + "- {fault: reset, long: true}", "line 4: long belongs to a hold"},
		{head + "- {deliver: a, optional: true}", "line 4: optional belongs to a fault or a hold"},
		{head + "- {deliver: a, lose: replay}", `line 4: unknown lose "replay"; did you mean "reply"?`},
		{head + "- {retry: a, lose: reply}", "line 4: lose and with belong to a deliver step"},
		{head + "- {deliver: a, with: {kill: a}}", "line 4: with takes one further delivery"},
		{head + "- {deliver: a, with: {deliver: b, operation: 2}}", "line 4: there is no operation 2"},
		{head + "- {deliver: a, lose: reply, with: {deliver: b}}", "line 4: deliveries that race cannot lose their replies"},
		{head + "- kill: b", `line 4: worker "b" has had no delivery before this step`},
	} {
		if _, err := loadText(t, row[0]); err == nil || !strings.Contains(err.Error(), "plan.yaml: "+row[1]) {
			t.Errorf("got the error: %v\nwant one with: %s", err, row[1])
		}
	}
}
