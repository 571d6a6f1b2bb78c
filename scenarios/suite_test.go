package scenarios_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/internal/result"
	"github.com/retrydrill/retrydrill/reports"
)

// testdata/user is a user's suite on the broken sample, with specs that pass, fail and go wrong.
func TestAUsersSuite(t *testing.T) {
	dir := filepath.Dir(need.Retrydrill(t))
	need.Build(t, "build", "-o", dir, "github.com/onsi/ginkgo/v2/ginkgo")
	need.Build(t, "test", "-c", "-o", filepath.Join(dir, "user.test"), "./testdata/user")
	config := "version: 1\ndestination: stripe-v1\ntarget:\n  deliver: retrydrill demo-worker broken\n  pass_env: [GORACE]\n" +
		"  env: {STRIPE_API_BASE: \"${DRILL_URL}\", STRIPE_API_KEY: \"${DRILL_API_KEY}\"}\n"
	if err := os.WriteFile(filepath.Join(dir, "retrydrill.yaml"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	for name, command := range map[string]string{
		"one process":   "./user.test -ginkgo.no-color -ginkgo.focus 'mine|clean|redelivery'",
		"two processes": "ginkgo --procs 2 --no-color --focus 'mine|clean|redelivery' ./user.test",
	} {
		t.Run(name, func(t *testing.T) {
			out := t.TempDir()
			cmd := exec.Command("sh", "-c", command)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "RETRYDRILL_OUT="+out)
			printed, err := cmd.CombinedOutput()
			if err == nil {
				t.Error("the suite passed")
			}
			for _, told := range []string{
				"Expected the trial to be retry-safe, but its verdict is fail.", "1 operation, 2 payments (duplicate-effect)",
				"Mend: Store the key", "a sends POST /v1/payment_intents with the key", "committed, no response",
				"to have 2 payment effect(s) for operation 1, but it has 1", "the trial is inconclusive", "fault (reset) never fired",
			} {
				if !strings.Contains(string(printed), told) {
					t.Errorf("the output lacks %q:\n%s", told, printed)
				}
			}
			expectVerdicts(t, out, map[string]result.Verdict{
				"clean": result.Pass, "redelivery/same-worker": result.Fail, "redelivery/other-worker": result.Fail,
				"spec/mine passes": result.Pass, "spec/mine duplicates": result.Fail, "spec/mine miscounts": result.Fail,
				"spec/mine never fires": result.Inconclusive, "spec/mine never settles": result.Inconclusive,
			})
		})
	}
}

func expectVerdicts(t *testing.T, dir string, want map[string]result.Verdict) {
	t.Helper()
	report, err := reports.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Trials) != len(want) {
		t.Errorf("the report has %d trials, want %d", len(report.Trials), len(want))
	}
	for _, trial := range report.Trials {
		if trial.Verdict != want[trial.Name()] || trial.History == nil {
			t.Errorf("%s is %s, want %s with its history", trial.Name(), trial.Verdict, want[trial.Name()])
		}
	}
}
