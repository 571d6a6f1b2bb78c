// Package detection measures retrydrill's verdicts on integrations whose right verdict is known.
// It runs the real binary, and reads only its exit code and the files that it writes.
package detection

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

const binary = ".bin/retrydrill"

// integration is a config in configs/ and the value of $DEFECT, which is empty for a correct one.
type integration struct{ config, defect string }

func (i integration) String() string { return strings.TrimSuffix(i.config+"+"+i.defect, "+") }

// report is the part of report.json that the benchmark reads, and how the run ended.
type report struct {
	Trials []trial
	Notes  []string

	exit        int
	dir, output string
}

type trial struct {
	Scenario, Variant, Verdict, Reason string
	Notes                              []string
	Findings                           []finding
	Questions                          []question
}

type question struct {
	ID                string
	Harmless, Harmful answer
}

type answer struct{ Lines string }

type finding struct{ Rule, Severity, Cause string }

func (t trial) name() string { return strings.TrimSuffix(t.Scenario+"/"+t.Variant, "/") }

var buildOnce = sync.OnceValue(func() error {
	for _, args := range [][]string{
		{"build", "-C", "..", "-o", "detection/" + binary, "./cmd/retrydrill"},
		{"build", "-o", ".bin/", "./integrations/cmd/..."},
	} {
		if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, output)
		}
	}
	return nil
})

func build(t *testing.T) {
	t.Helper()
	need.Time(t)
	if err := buildOnce(); err != nil {
		t.Fatal(err)
	}
}

// drill runs one of retrydrill's commands on the integration.
func (i integration) drill(t *testing.T, command string, args ...string) report {
	t.Helper()
	i.needs(t)
	return drill(t, i.path(), i.defect, command, args...)
}

func (i integration) path() string { return filepath.Join("configs", i.config+".yaml") }

func (i integration) needs(t *testing.T) {
	t.Helper()
	switch client, _, _ := strings.Cut(i.config, "-"); client {
	case "curl":
		need.Command(t, "curl")
	case "requests":
		need.Python(t, "requests")
	case "smtplib":
		need.Python(t, "ssl")
	case "slack", "twilio", "resend", "github", "sqs":
		need.Python(t)
	case "python":
		need.Python(t, "stripe")
	case "outbox", "inbox", "jobs", "wallet", "pgx", "pq":
		need.Postgres(t)
	case "stock":
		need.MySQL(t)
	case "psycopg2", "psycopg":
		need.Postgres(t)
		need.Python(t, client)
	}
}

func drill(t *testing.T, config, defect, command string, args ...string) report {
	t.Helper()
	build(t)
	r := report{dir: t.TempDir()}
	process := exec.CommandContext(t.Context(), binary, append([]string{command, "-c", config, "--out", r.dir}, args...)...)
	process.Env = append(os.Environ(), "DEFECT="+defect)
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	output, runErr := process.CombinedOutput()
	r.exit = process.ProcessState.ExitCode()
	r.output = fmt.Sprintf("DEFECT=%s %s %s -c %s %s\n%s", defect, binary, command, config, strings.Join(args, " "), output)
	text, err := os.ReadFile(filepath.Join(r.dir, "report.json"))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil || r.exit == 2 {
		t.Fatalf("retrydrill could not run (%v; report: %v)\n%s", runErr, err, r.output)
	}
	judgeAgain(t, r.dir)
	return r
}

func (r report) count(verdict string) (n int) {
	for _, t := range r.Trials {
		if t.Verdict == verdict {
			n++
		}
	}
	return n
}

// violations returns the names of the trials that have one.
func (r report) violations() (names []string) {
	for _, t := range r.Trials {
		for _, f := range t.Findings {
			if f.Severity == "violation" {
				names = append(names, t.name()+": "+f.Rule)
			}
		}
	}
	return names
}
