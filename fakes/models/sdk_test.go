package models

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
	"github.com/retrydrill/retrydrill/reports"
)

func TestSDKs(t *testing.T) {
	binary := need.Retrydrill(t)
	build := exec.CommandContext(t.Context(), "go", "build", "-tags", "sdk", "-o", filepath.Join(filepath.Dir(binary), "sdk-agent"), "./agent")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, api := range []string{"chat", "responses", "references", "conversation", "messages", "runner"} {
		for _, client := range []string{api, api + "-stream"} {
			t.Run(client, func(t *testing.T) {
				passed, found := drill(t, "retrydrill.yaml", client, "", "model-failure/error-turn-2", "model-failure/outage-turn-2", "model-failure/cut-stream-turn-2",
					"model-failure/bad-call-turn-2", "model-failure/cut-stream-turn-3", "model-repeats/reordered-turn-2")
				if passed != 7 || found != nil {
					t.Errorf("%d trials passed, and the rest have %v", passed, found)
				}
			})
		}
	}
	for _, client := range []string{"chat-stream", "responses-stream", "messages-stream", "runner-stream"} {
		t.Run(client+" with an error event", func(t *testing.T) {
			// The order is placed twice only if the SDK has reported the error, so that the task starts over.
			_, found := drill(t, "streamed.yaml", client, "1", "plan/stream-error")
			if want := []string{"plan/stream-error: duplicate-effect"}; !slices.Equal(found, want) {
				t.Errorf("found %q; want %q", found, want)
			}
		})
	}
	for _, client := range []string{"runner", "runner-stream"} {
		t.Run(client+" runs no call of a cut answer", func(t *testing.T) {
			// A cut first turn does no harm. After a cut second turn the task starts over, and only then repeats the first.
			passed, found := drill(t, "retrydrill.yaml", client, "1", "model-failure/bad-call")
			if want := []string{"model-failure/bad-call-turn-2: duplicate-effect"}; passed != 2 || !slices.Equal(found, want) {
				t.Errorf("%d trials passed, and the rest have %q; want 2 and %q", passed, found, want)
			}
		})
	}
	t.Run("the runner with plain tools", func(t *testing.T) {
		_, found := drill(t, "retrydrill.yaml", "runner-stream", "1", "model-failure/cut-stream-turn-3", "lost-request/once-write-2")
		want := []string{
			"lost-request/once-write-2: false-success",
			"model-failure/cut-stream-turn-3: duplicate-effect",
		}
		if !slices.Equal(found, want) {
			t.Errorf("found %q; want %q", found, want)
		}
	})
}

// drill returns how many trials passed, and the worst that each of the others has.
func drill(t *testing.T, config, client, plain string, trials ...string) (passed int, found []string) {
	t.Helper()
	out := t.TempDir()
	run := exec.CommandContext(t.Context(), "retrydrill", "run", "-c", filepath.Join("testdata", config), "--out", out)
	for _, name := range trials {
		run.Args = append(run.Args, "--scenario", name)
	}
	run.Env = append(os.Environ(), "CLIENT="+client, "PLAIN="+plain)
	output, _ := run.CombinedOutput() // the report tells how it went
	t.Logf("%s", output)
	report, err := reports.Read(out)
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range report.Trials {
		switch {
		case trial.Verdict == "pass":
			passed++
		case len(trial.Findings) > 0:
			found = append(found, trial.Name()+": "+trial.Findings[0].Rule)
		default:
			found = append(found, trial.Name()+": "+trial.Reason)
		}
	}
	slices.Sort(found)
	return passed, found
}
