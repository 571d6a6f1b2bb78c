package detection

import (
	"slices"
	"strings"
	"testing"
)

// flaw is an integration with one thing wrong, and the finding that must show it.
type flaw struct {
	config, defect        string
	scenario, rule, cause string
	what                  string
}

func (f flaw) integration() integration { return integration{f.config, f.defect} }

func (f flaw) name() string {
	return f.integration().String() + "@" + strings.ReplaceAll(f.scenario, "/", "_")
}

// scenarioID leaves out the variant, which a case names where one is enough.
func (f flaw) scenarioID() string { return strings.Split(f.scenario, "/")[0] }

// expect runs the flaw's scenario, and fails the test unless it gives the finding.
func (f flaw) expect(t *testing.T, severity string) {
	t.Helper()
	r := f.integration().drill(t, "run", "--scenario", f.scenario)
	scenario := f.scenarioID()
	wanted, exit := finding{f.rule, severity, f.cause}, map[string]int{"violation": 1, "warning": 0}[severity]
	found := false
	for _, trial := range r.Trials {
		if trial.Scenario == scenario {
			found = found || slices.Contains(trial.Findings, wanted)
		} else if trial.Verdict != "pass" {
			t.Errorf("the defect should not show in %s, which is: %s", trial.name(), trial.Verdict)
		}
	}
	if !found || r.exit != exit || t.Failed() {
		t.Fatalf("want exit %d and %v in %s; got exit %d and %v\n%s", exit, wanted, scenario, r.exit, r.Trials, r.output)
	}
}

// expectSafe fails the test unless every trial that applies passes, and returns how many did.
func (i integration) expectSafe(t *testing.T, args ...string) int {
	t.Helper()
	r := i.drill(t, "run", args...)
	passed := r.count("pass")
	if r.exit != 0 || len(r.violations()) > 0 || passed+r.count("skipped") != len(r.Trials) || passed == 0 {
		t.Fatalf("want a pass; got exit %d, %d of %d trials passed, and the violations %q\n%s", r.exit, passed, len(r.Trials), r.violations(), r.output)
	}
	return passed
}
