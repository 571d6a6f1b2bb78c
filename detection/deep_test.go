//go:build detection || soak

package detection

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/retrydrill/retrydrill/internal/plan"
)

// deepFlaw is a defect that no single fault shows.
type deepFlaw struct {
	integration
	rule, what string
}

var deepFlaws = []deepFlaw{
	{integration{"pay", "new-key-after-429"}, duplicate, "Takes a new key after a 429. Needs a lost response, then a 429."},
	{integration{"pay", "last-503-decides"}, falseFailure, "Says failed after a 503, whatever came before. Needs a lost response, then a 503."},
	{integration{"pay", "key-per-run-after-decline"}, duplicate, "Does not store the key that it takes after a decline. Needs a decline, then a crash."},
	{integration{"pay", "failed-lookup-read-as-empty"}, duplicate, "Reads a look-up that fails as empty. Needs a 500, then a failed look-up."},
	{integration{"message", "only-first-try-recorded"}, duplicate, "Records the first try before sending, but not a retry. Needs a 429, then a crash."},
}

// explore returns the saved plans, or nil if 300 trials do not find the defect.
func (f deepFlaw) explore(t *testing.T, seed int) []string {
	t.Helper()
	r := f.drill(t, "explore", "--trials", "300", "--seed", strconv.Itoa(seed))
	if !f.shownIn(r) {
		t.Logf("seed %d gives no %s\n%s", seed, f.rule, r.output)
		return nil
	}
	plans, err := filepath.Glob(filepath.Join(r.dir, "plans", "*.yaml"))
	if err != nil || len(plans) == 0 {
		t.Fatalf("the defect was found, but no plan was saved (%v)\n%s", err, r.output)
	}
	return plans
}

func (f deepFlaw) shownIn(r report) bool {
	return r.exit == 1 && slices.ContainsFunc(r.Trials, func(t trial) bool {
		return slices.ContainsFunc(t.Findings, func(found finding) bool { return found.Rule == f.rule })
	})
}

// expectShrunk fails the test unless the plan fails 20 times of 20, passes on the correct twin,
// has two faults or more, and passes without any one of them.
func (f deepFlaw) expectShrunk(t *testing.T, path string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if r := f.drill(t, "replay", "--repeat", "20", path); r.exit != 1 || r.count("fail") != 20 {
		t.Errorf("the plan failed %d times of 20\n%s\n%s", r.count("fail"), text, r.output)
	}
	if r := (integration{config: f.config}).drill(t, "replay", path); len(r.violations()) > 0 {
		t.Errorf("the plan accuses the correct twin\n%s\n%s", text, r.output)
	}
	whole, err := plan.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	lesser := withoutOneFault(whole.Steps)
	if len(lesser) < 2 {
		t.Errorf("want a plan of two faults or more\n%s", text)
	}
	for _, steps := range lesser {
		if r := f.drill(t, "replay", save(t, steps)); len(r.violations()) > 0 {
			t.Errorf("the plan has a needless fault\n%s\n%s", text, r.output)
		}
	}
}

// withoutOneFault returns the steps once for each fault, hold or jump in time, with that one left out.
func withoutOneFault(steps []plan.Step) (lesser [][]plan.Step) {
	for i, step := range steps {
		if step.Fault != "" || step.Hold != "" || step.Advance != 0 {
			lesser = append(lesser, slices.Delete(slices.Clone(steps), i, i+1))
		}
	}
	return lesser
}

func save(t *testing.T, steps []plan.Step) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lesser.yaml")
	text, err := (&plan.Plan{Version: plan.Version, Steps: steps}).YAML()
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// expectUnaccused explores a correct integration, and returns how many trials that came to.
func (s shape) expectUnaccused(t *testing.T, trials, seed int) int {
	t.Helper()
	r := integration{config: s.config}.drill(t, "explore", "--trials", strconv.Itoa(trials), "--seed", strconv.Itoa(seed))
	if r.exit != 0 || len(r.violations()) > 0 {
		t.Errorf("want no violation; got exit %d and %q\n%s", r.exit, r.violations(), r.output)
	}
	return len(r.Trials) - r.count("skipped")
}
