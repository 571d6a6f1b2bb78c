package examples

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

const postgresImage = "retrydrill-postgres:local"

var whole = flag.Bool("whole", false, "run the whole catalogue on each safe example")

// catch is a violation that a scenario found.
type catch struct{ scenario, rule string }

type example struct {
	config string
	// caught is empty for an example that must pass.
	caught catch
	// only names the trials to run, where the whole catalogue would take minutes.
	only     []string
	strict   bool
	maxLines int
	// needs checks for what the example needs beyond Go, and may point the run at it.
	needs func(*testing.T)
}

var examples = []example{
	{config: "reference/retrydrill.yaml", strict: true},
	{config: "reference/whatsapp.yaml", strict: true},
	{config: "reference/service.yaml", strict: true},
	{config: "reference/webhook.yaml", strict: true},
	{config: "reference/postgres.yaml", strict: true, needs: postgres},
	{config: "reference/mysql.yaml", strict: true, needs: func(t *testing.T) { need.MySQL(t) }},
	{config: "naive/retrydrill.yaml", caught: catch{"lost-response", "duplicate-effect"}},
	{config: "curl/safe.yaml", maxLines: 6, needs: commands("curl")},
	{config: "curl/broken.yaml", maxLines: 6, needs: commands("curl"), caught: catch{"redelivery", "duplicate-effect"}},
	{config: "python/safe.yaml", maxLines: 6, needs: commands("python3")},
	{config: "python/broken.yaml", maxLines: 6, needs: commands("python3"), caught: catch{"lookup-lag", "duplicate-effect"}},
	{config: "python-service/safe.yaml", maxLines: 25, needs: commands("python3")},
	{config: "python-service/broken.yaml", maxLines: 25, needs: commands("python3"), caught: catch{"key-expiry", "duplicate-effect"}},
	{config: "river/safe.yaml", maxLines: 25, needs: postgres, only: []string{"lost-response", "worker-restart", "stale-lock", "key-expiry"}},
	{config: "river/broken.yaml", maxLines: 25, needs: postgres, caught: catch{"lost-response", "duplicate-effect"}},
	{config: "mysql/safe.yaml", maxLines: 10, needs: mysql, only: []string{"store-failure/serialization", "store-race/same-operation"}},
	{config: "mysql/broken.yaml", maxLines: 10, needs: mysql, caught: catch{"store-failure", "duplicate-effect"}},
	{config: "ledger/safe.yaml", maxLines: 20, only: []string{"lost-response", "worker-restart", "outage/503", "param-mismatch"}},
	{config: "ledger/broken.yaml", maxLines: 20, only: []string{"lost-response/reset"}, caught: catch{"lost-response", "duplicate-effect"}},
	{config: "mcp-tool/safe.yaml", maxLines: 25},
	{config: "mcp-tool/broken.yaml", maxLines: 25, caught: catch{"lost-response", "duplicate-effect"}},
	{config: "mcp-tool/http.yaml", maxLines: 25, only: []string{"lost-response/reset", "worker-restart/kill-after-commit", "concurrent-workers/after-key"}},
	{config: "agent/safe.yaml", maxLines: 20, needs: commands("python3"), only: []string{"model-failure", "model-repeats", "worker-restart", "param-mismatch"}},
	{config: "agent/broken.yaml", maxLines: 20, needs: commands("python3"), caught: catch{"model-repeats", "duplicate-effect"}},
	{config: "container/safe.yaml", maxLines: 25, needs: containers, only: []string{"lost-response/reset", "worker-restart", "concurrent-workers", "stale-lock"}},
	{config: "container/broken.yaml", maxLines: 25, needs: containers, caught: catch{"worker-restart", "duplicate-effect"}},
	{config: "middleware/safe.yaml", strict: true, maxLines: 20, needs: postgres},
	{config: "middleware/broken.yaml", maxLines: 20, needs: postgres, caught: catch{"store-race", "duplicate-effect"}},
	{config: "django/safe.yaml", maxLines: 35, needs: shop, only: []string{"lost-response/reset", "worker-restart/kill-after-commit-write-2", "duplicate-webhook/in-turn"}},
	{config: "django/broken.yaml", maxLines: 35, needs: shop, only: []string{"worker-restart/kill-after-commit-write-2"}, caught: catch{"worker-restart", "duplicate-effect"}},
	{config: "booking/safe.yaml", needs: commands("python3")},
	{config: "booking/broken.yaml", needs: commands("python3"), caught: catch{"lost-response", "duplicate-effect"}},
}

func mysql(t *testing.T) {
	need.MySQL(t)
	need.Python(t, "pymysql")
}

func postgres(t *testing.T) { need.Postgres(t) }

func shop(t *testing.T) {
	need.Postgres(t)
	need.Python(t, "django", "celery", "redis", "psycopg2", "stripe")
	commands("gunicorn", "redis-server")(t)
}

func containers(t *testing.T) {
	need.Image(t, postgresImage)
	t.Setenv("RETRYDRILL_POSTGRES_URL", "")
	t.Setenv("RETRYDRILL_POSTGRES_IMAGE", postgresImage)
	t.Setenv("TESTCONTAINERS_RYUK_DISABLED", "true")
}

func commands(names ...string) func(*testing.T) {
	return func(t *testing.T) {
		for _, name := range names {
			need.Command(t, name)
		}
	}
}

// The examples run in turn, since each run uses the whole machine.
func TestVerdicts(t *testing.T) {
	binary := need.Retrydrill(t)
	for _, e := range examples {
		t.Run(e.config, func(t *testing.T) {
			if e.needs != nil {
				e.needs(t)
			}
			e.drill(t, binary)
		})
	}
}

func (e example) drill(t *testing.T, binary string) {
	out := t.TempDir()
	args := []string{"run", "-c", e.config, "--out", out}
	if e.strict {
		args = append(args, "--strict")
	}
	broken, wantExit, only := e.caught != catch{}, 0, e.only
	if broken {
		wantExit = 1
		if only == nil {
			only = []string{e.caught.scenario}
		}
	} else if *whole {
		only = nil
	}
	for _, name := range only {
		args = append(args, "--scenario", name)
	}

	run := exec.CommandContext(t.Context(), binary, args...)
	output, err := run.CombinedOutput()
	if run.ProcessState.ExitCode() != wantExit {
		t.Fatalf("retrydrill %q: %v; want exit %d\n%s", args, err, wantExit, output)
	}
	switch caught := violations(t, filepath.Join(out, "report.json")); {
	case broken && !slices.Contains(caught, e.caught):
		t.Errorf("the report has %v; want %v\n%s", caught, e.caught, output)
	case !broken && len(caught) > 0:
		t.Errorf("the report has %v; want no violation\n%s", caught, output)
	}
}

func violations(t *testing.T, path string) []catch {
	t.Helper()
	var report struct {
		Trials []struct {
			Scenario string
			Findings []struct{ Rule, Severity string }
		}
	}
	if err := json.Unmarshal(read(t, path), &report); err != nil {
		t.Fatal(err)
	}
	if len(report.Trials) < 2 {
		t.Fatalf("the report has %d trials; want more than the clean one", len(report.Trials))
	}
	var caught []catch
	for _, trial := range report.Trials {
		for _, finding := range trial.Findings {
			if finding.Severity == "violation" {
				caught = append(caught, catch{trial.Scenario, finding.Rule})
			}
		}
	}
	return caught
}

func TestConfigsAreShort(t *testing.T) {
	for _, e := range examples {
		if lines := bytes.Count(read(t, e.config), []byte("\n")); e.maxLines > 0 && lines > e.maxLines {
			t.Errorf("%s has %d lines; want at most %d", e.config, lines, e.maxLines)
		}
	}
}

func TestEveryConfigIsRun(t *testing.T) {
	paths, err := filepath.Glob("*/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		// Contracts and plans have no target, and two folders have tests of their own.
		if !bytes.Contains(read(t, path), []byte("\ntarget:")) || slices.Contains([]string{"spec", "alertmanager"}, filepath.Dir(path)) {
			continue
		}
		if !slices.ContainsFunc(examples, func(e example) bool { return e.config == path }) {
			t.Errorf("%s is not in the table of examples", path)
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
