package detection

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/result"
)

// With the cases themselves, these tests see to it that no scenario or rule can be added untested, or lost unnoticed.

func TestEveryScenarioIsExpectedToCatchADefect(t *testing.T) {
	expectSame(t, listedScenarios(t), defects(), flaw.scenarioID)
}

func TestEveryRuleIsExpectedToCatchADefect(t *testing.T) {
	rule := func(f flaw) string { return f.rule }
	expectSame(t, judge.Rules(result.Violation), defects(), rule)
	expectSame(t, judge.Rules(result.Warning), habits, rule)
}

func expectSame(t *testing.T, offered []string, flaws []flaw, catcher func(flaw) string) {
	t.Helper()
	for _, id := range offered {
		if !slices.ContainsFunc(flaws, func(f flaw) bool { return catcher(f) == id }) {
			t.Errorf("no case expects %s", id)
		}
	}
	for _, f := range flaws {
		if !slices.Contains(offered, catcher(f)) {
			t.Errorf("%s expects %s, which retrydrill does not have", f.name(), catcher(f))
		}
	}
}

// listedScenarios returns the ids in the first section of "retrydrill list".
func listedScenarios(t *testing.T) (ids []string) {
	t.Helper()
	build(t)
	output, err := exec.CommandContext(t.Context(), binary, "list").Output()
	if err != nil {
		t.Fatalf("retrydrill list: %v", err)
	}
	scenarios, _, _ := strings.Cut(string(output), "\n\n")
	for _, line := range regexp.MustCompile(`(?m)^  ([a-z-]+) `).FindAllStringSubmatch(scenarios, -1) {
		ids = append(ids, line[1])
	}
	if len(ids) == 0 {
		t.Fatalf("retrydrill list shows no scenario:\n%s", output)
	}
	return ids
}
