package examples

import (
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

// Alertmanager is at-least-once on purpose, and keeps alerts only in memory.
func TestAlertmanager(t *testing.T) {
	need.Command(t, "prometheus-alertmanager")
	binary := need.Retrydrill(t)
	for config, want := range map[string]map[string]string{
		"at-least-once.yaml": {
			"lost-response/reset": "pass", "lost-request/once": "pass", "outage/503": "pass",
			"error-after-commit/500": "pass", "error-after-commit/502": "pass",
			"worker-restart/kill-before-commit": "fail false-success stuck-operation",
		},
		"at-most-once.yaml": {
			"lost-response/reset": "fail duplicate-effect", "error-after-commit/500": "fail duplicate-effect", "lost-request/once": "pass",
		},
	} {
		t.Run(config, func(t *testing.T) {
			out := t.TempDir()
			args := []string{"run", "-c", filepath.Join("alertmanager", config), "--out", out}
			for name := range want {
				args = append(args, "--scenario", name)
			}
			run := exec.CommandContext(t.Context(), binary, args...)
			output, err := run.CombinedOutput()
			if run.ProcessState.ExitCode() != 1 {
				t.Fatalf("retrydrill %q: %v; want exit 1\n%s", args, err, output)
			}
			want["clean"] = "pass"
			if got := outcomes(t, filepath.Join(out, "report.json")); !maps.Equal(got, want) {
				t.Errorf("got %q\nwant %q\n%s", got, want, output)
			}
		})
	}
}

// outcomes returns each trial's verdict and the rules of its findings, by its name.
func outcomes(t *testing.T, path string) map[string]string {
	t.Helper()
	var report struct {
		Trials []struct {
			Scenario, Variant, Verdict string
			Findings                   []struct{ Rule string }
		}
	}
	if err := json.Unmarshal(read(t, path), &report); err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, trial := range report.Trials {
		outcome := trial.Verdict
		for _, finding := range trial.Findings {
			outcome += " " + finding.Rule
		}
		all[strings.TrimSuffix(trial.Scenario+"/"+trial.Variant, "/")] = outcome
	}
	return all
}
