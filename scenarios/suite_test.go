package scenarios

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

type verdicts map[string]result.Verdict

// mine are the verdicts of testdata/user/mine_test.go, which has specs that pass, fail and go wrong.
var mine = verdicts{
	"spec/mine passes": result.Pass, "spec/mine duplicates, after a toxic": result.Fail, "spec/mine miscounts": result.Fail,
	"spec/mine never fires": result.Inconclusive, "spec/mine never settles": result.Inconclusive, "spec/mine ignores its outcome": result.Fail,
	"spec/mine misspells a fault": result.Inconclusive, "spec/mine misspells a gate": result.Inconclusive,
	"spec/mine misspells a route": result.Inconclusive, "spec/mine misspells a write": result.Inconclusive,
	"spec/mine misspells a rule": result.Fail, "spec/mine misspells a kind": result.Fail,
}

var redelivered = verdicts{"clean": result.Pass, "redelivery/same-worker": result.Fail, "redelivery/other-worker": result.Fail}

// brokenSample returns a folder with a config for the broken sample.
func brokenSample(t *testing.T) string {
	dir := filepath.Dir(need.Retrydrill(t))
	writeFile(t, filepath.Join(dir, "retrydrill.yaml"), "version: 1\ndestination: stripe-v1\ntarget:\n  deliver: retrydrill demo-worker broken\n"+
		"  pass_env: [GORACE]\n  env: {STRIPE_API_BASE: \"${DRILL_URL}\", STRIPE_API_KEY: \"${DRILL_API_KEY}\"}\n")
	return dir
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// expectRun runs a shell command, which must end with that code, print those texts and write those verdicts to $RETRYDRILL_OUT.
func expectRun(t *testing.T, dir, command string, code int, told []string, wanted ...verdicts) *reports.Report {
	t.Helper()
	out := t.TempDir()
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "RETRYDRILL_OUT="+out)
	printed, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != code {
		t.Errorf("%s: the exit code is %d, want %d:\n%s", command, got, code, printed)
	}
	for _, text := range told {
		if !strings.Contains(string(printed), text) {
			t.Errorf("%s: the output lacks %q:\n%s", command, text, printed)
		}
	}
	report, err := reports.Read(out)
	if err != nil {
		t.Fatal(err)
	}
	got, want := verdicts{}, verdicts{}
	for _, trial := range report.Trials {
		got[trial.Name()] = trial.Verdict
	}
	for _, some := range wanted {
		maps.Copy(want, some)
	}
	if !maps.Equal(got, want) {
		t.Errorf("%s:\ngot  %v\nwant %v", command, got, want)
	}
	return report
}

func TestAUsersSuite(t *testing.T) {
	dir := brokenSample(t)
	need.Build(t, "build", "-o", dir, "github.com/onsi/ginkgo/v2/ginkgo")
	need.Build(t, "test", "-c", "-o", filepath.Join(dir, "user.test"), "./testdata/user")
	for _, command := range []string{
		"./user.test -ginkgo.no-color -ginkgo.focus 'mine|clean|redelivery'",
		"ginkgo --procs 2 --no-color --focus 'mine|clean|redelivery' ./user.test",
	} {
		expectRun(t, dir, command, 1, []string{
			"2 Passed | 12 Failed",
			"Expected the trial to be retry-safe, but its verdict is fail.", "1 operation, 2 payments (duplicate-effect)",
			"Fix: Store the idempotency key", "a sends POST /v1/payment_intents with the key",
			"to have 2 payment effect(s) for operation 1, but it has 1", "the trial is inconclusive", "fault (reset) never fired",
			`unknown fault "timeout"`, `did you mean "after-commit"?`, `did you mean "POST /v1/payment_intents"?`,
			`did you mean "duplicate-effect"?`, `did you mean "refund"?`, "before it called Settle",
		}, redelivered, mine)
	}
}

// The specs are laid over scenarios/specs, and built as make chaos builds them.
func TestSpecsBuiltIntoTheCommand(t *testing.T) {
	dir := brokenSample(t)
	source, err := os.ReadFile("testdata/user/mine_test.go")
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "mine.txt"), strings.Replace(string(source), "package user", "package specs", 1))
	replaced := map[string]string{"specs/mine_test.go": filepath.Join(dir, "mine.txt"), "specs/odd.go": "testdata/odd.go"}
	present, _ := filepath.Glob("specs/*.go")
	for _, path := range present {
		if path != "specs/suite.go" && path != "specs/main_test.go" && replaced[path] == "" {
			replaced[path] = "" // a user's own
		}
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": replaced})
	writeFile(t, filepath.Join(dir, "overlay.json"), string(overlay))
	need.Build(t, "test", "-c", "-vet=off", "-overlay", filepath.Join(dir, "overlay.json"), "-o", filepath.Join(dir, "specs"), "./specs")

	const run = `./specs run --out "$RETRYDRILL_OUT" `
	odd := verdicts{"spec/odd panics": result.Fail, "spec/odd has no trial": result.Inconclusive, "spec/odd is pending": result.Skipped}
	clean := verdicts{"clean": result.Pass}
	expectRun(t, dir, run+"--jobs 1 --scenario redelivery --scenario spec", 1, []string{"on purpose"}, redelivered, mine, odd)
	expectRun(t, dir, run+"--scenario clean", 0, nil, clean)
	expectRun(t, dir, run+"--scenario spec --shard 2/2", 0, nil)
	expectRun(t, dir, run+"--scenario spec/nothing", 2, []string{"no spec has that text"}, clean)

	const duplicates = `--scenario '"spec/mine duplicates, after a toxic"'`
	expectRun(t, dir, run+duplicates, 1, []string{"Rerun: ./specs run " + duplicates}, clean, verdicts{"spec/mine duplicates, after a toxic": result.Fail})
	repeated := expectRun(t, dir, run+"--scenario 'spec/mine passes' --repeat 3", 0, nil, clean, verdicts{"spec/mine passes": result.Pass})
	if last := repeated.Trials[len(repeated.Trials)-1]; len(repeated.Trials) != 4 || last.Repeat != 3 {
		t.Errorf("%d trials, the last of them repeat %d; want the clean one and three repeats", len(repeated.Trials), last.Repeat)
	}

	// A spec's failure stops the specs after it, also where it has no trial to show for it.
	const stop = run + "--fail-fast --scenario 'spec/odd panics' --scenario 'spec/odd has no trial' --repeat 2 --jobs 1"
	expectRun(t, dir, stop, 1, []string{"2 trials not run"}, clean, verdicts{"spec/odd panics": result.Fail})
	expectRun(t, dir, run+"--fail-fast --scenario 'spec/mine miscounts' --scenario 'spec/mine misspells a kind' --scenario 'spec/mine passes'",
		1, []string{"1 trial not run"}, clean, verdicts{"spec/mine passes": result.Pass, "spec/mine miscounts": result.Fail})
}

// Every file is held to the public API, but for those that run the suite. The others may not use what those declare.
func TestBuiltInScenariosUseOnlyThePublicAPI(t *testing.T) {
	runners := []string{"catalogue.go", "command.go", "likeliest.go", "report.go", "spec.go", "suite.go"}
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	ofRunners, stories := map[string]bool{}, map[string]*ast.File{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		switch {
		case err != nil:
			t.Fatal(err)
		case slices.Contains(runners, name):
			for declared := range file.Scope.Objects { //nolint:staticcheck // the parser's scopes are enough for top-level names
				ofRunners[declared] = true
			}
		case !strings.HasSuffix(name, "_test.go"):
			stories[name] = file
		}
	}
	for _, s := range catalogue {
		if name := strings.ReplaceAll(s.id, "-", "_") + ".go"; stories[name] == nil {
			t.Errorf("the scenario %s is not in %s", s.id, name)
		}
	}
	for name, file := range stories {
		for _, imported := range file.Imports {
			if strings.Contains(imported.Path.Value, "/internal/") {
				t.Errorf("%s imports %s", name, imported.Path.Value)
			}
		}
		for _, used := range file.Unresolved { //nolint:staticcheck // likewise
			if ofRunners[used.Name] {
				t.Errorf("%s uses %s, which may reach internal packages", name, used.Name)
			}
		}
	}
}
