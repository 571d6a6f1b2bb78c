//go:build !detection && !soak

package detection

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// Each driver runs the same program. Its safe form inserts a marker and a credit in one transaction, whose commit is
// statement 3. Its broken form looks for the marker, inserts the credit as statement 2, and then the marker, all in autocommit.
var drivers = []struct {
	config string
	// afterClose is the cause of the second credit when the connection closes in place of the first one's reply.
	afterClose string
}{
	{"pgx", "commit-in-doubt"},
	{"pq", "statement-rerun"},
	{"psycopg2", "commit-in-doubt"},
	{"psycopg", "commit-in-doubt"},
}

func TestEachDriverIsRacedAndCut(t *testing.T) {
	for _, driver := range drivers {
		t.Run(driver.config+"/safe", func(t *testing.T) {
			t.Parallel()
			r := integration{config: driver.config}.expectCauses(t, causes{
				"store-race/same-operation-statement-2":   none,
				"store-race/same-operation-statement-3":   none,
				"store-crash/before-commit-statement-3":   none,
				"store-crash/after-commit-statement-3":    none,
				"store-failure/read-only":                 none,
				"store-failure/reply-closed-statement-3":  none,
				"store-failure/reply-reset-statement-3":   none,
				"store-failure/serialization-statement-3": none,
			})
			if r.notes(unfollowed) {
				t.Errorf("the relay should follow all of it\n%s", r.output)
			}
		})
		t.Run(driver.config+"/broken", func(t *testing.T) {
			t.Parallel()
			integration{driver.config, "autocommit"}.expectCauses(t, causes{
				"store-race/same-operation-statement-2":  "read-then-write",
				"store-crash/after-commit-statement-2":   "crash-between-commits",
				"store-failure/reply-closed-statement-2": driver.afterClose,
				"store-failure/reply-reset-statement-2":  "commit-in-doubt",
			})
		})
	}
}

func TestWhatTheRelayCannotFollowWorksAndIsNamed(t *testing.T) {
	for _, c := range []struct {
		integration
		feature string
		want    causes
	}{
		{integration{"psycopg-pipeline", "autocommit"}, "what a pipeline sends", causes{
			"store-race/same-operation-statement-2":  "read-then-write",
			"store-failure/reply-closed-statement-2": none,
		}},
		{integration{"psycopg-copy", "autocommit"}, "the rows of a COPY", causes{
			"store-race/same-operation-statement-2":  "read-then-write",
			"store-failure/reply-closed-statement-2": "commit-in-doubt",
		}},
	} {
		t.Run(c.config, func(t *testing.T) {
			t.Parallel()
			if r := c.expectCauses(t, c.want); !r.notes(unfollowed + ", " + c.feature) {
				t.Errorf("no note names %s\n%s", c.feature, r.output)
			}
		})
	}
}

// causes gives, for the name of a trial, the cause of the duplicate that it must find.
type causes map[string]string

// none is the cause in a trial that must pass.
const none = ""

const unfollowed = "could not look into"

// expectCauses runs the named trials, and fails the test unless each has its result and the clean one passes.
func (i integration) expectCauses(t *testing.T, want causes) report {
	t.Helper()
	var args []string
	for _, name := range slices.Sorted(maps.Keys(want)) {
		args = append(args, "--scenario", name)
	}
	r := i.drill(t, "run", args...)
	if len(r.Trials) != len(want)+1 {
		t.Errorf("want the clean trial and %d more, got %d in all", len(want), len(r.Trials))
	}
	for _, trial := range r.Trials {
		switch cause := want[trial.name()]; {
		case cause == none && trial.Verdict != "pass":
			t.Errorf("%s: want pass, got %s", trial.name(), trial.Verdict)
		case cause != none && (trial.Verdict != "fail" || !slices.Contains(trial.Findings, finding{duplicate, "violation", cause})):
			t.Errorf("%s: want a duplicate caused by %s, got %s with %v", trial.name(), cause, trial.Verdict, trial.Findings)
		}
	}
	if t.Failed() {
		t.Fatal(r.output)
	}
	return r
}

// notes reports whether one of the run's notes has this text.
func (r report) notes(text string) bool {
	return slices.ContainsFunc(r.Notes, func(note string) bool { return strings.Contains(note, text) })
}

// A slow job that waited for its response instead would run into its client's timeout whenever recover is slow to start.
func TestRecoverRacesASlowJobThatHasItsResponse(t *testing.T) {
	t.Parallel()
	r := integration{"jobs", "rescue-from-stale-read"}.expectCauses(t, causes{"store-race/recover-statement-6": "read-then-write"})
	if want := "Worker b was held between `SELECT op FROM job` and `UPDATE job`"; !strings.Contains(r.output, want) {
		t.Errorf("want %q in\n%s", want, r.output)
	}
}
