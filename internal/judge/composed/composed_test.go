package composed

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

var integrations = flag.Int("integrations", 24, "how many integrations to compose")

const seeds = 3

// verdicts returns those of every trial by its name, for each seed.
func verdicts(t *testing.T, i integration, n int) []map[string]verdict {
	var all []map[string]verdict
	for seed := range seeds {
		r := newRun(i, int64(n*seeds+seed))
		r.learn()
		byName := map[string]verdict{}
		for _, s := range r.stories() {
			byName[s.name] = r.trial(t, s)
		}
		all = append(all, byName)
	}
	return all
}

func TestNoCorrectIntegrationIsAccused(t *testing.T) {
	need.Time(t)
	t.Parallel()
	trials, accused := 0, 0
	for n := range *integrations {
		i := compose(rand.New(rand.NewPCG(uint64(n), 0)))
		passed := true
		for seed, byName := range verdicts(t, i, n) {
			trials += len(byName)
			for name, v := range byName {
				if passed && !v.passed() {
					passed = false
					accused++
					t.Errorf("integration %d, seed %d, %s: %s\n%s", n, seed, name, v, i)
				}
			}
		}
	}
	t.Logf("%d of %d correct integrations were accused, in %d trials under %d seeds each", accused, *integrations, trials, seeds)
}

func TestEveryDefectIsFoundUnderEverySeed(t *testing.T) {
	need.Time(t)
	t.Parallel()
	planted, trials, missed, unsteady := map[defect]int{}, 0, 0, 0
	for n := range *integrations {
		random := rand.New(rand.NewPCG(uint64(n), 0))
		i := plant(compose(random), random)
		planted[i.defect]++
		all := verdicts(t, i, n)
		for _, byName := range all {
			trials += len(byName)
		}
		if seed := slices.IndexFunc(all, func(byName map[string]verdict) bool { return !shows(byName, rules[i.defect]) }); seed >= 0 {
			missed++
			t.Errorf("integration %d, seed %d: no %s\n%s", n, seed, rules[i.defect], i)
		} else if slices.ContainsFunc(all[1:], func(byName map[string]verdict) bool { return !slices.Equal(failed(byName), failed(all[0])) }) {
			unsteady++
			t.Errorf("integration %d: the trials that fail depend on the seed: %v, %v, %v\n%s", n, failed(all[0]), failed(all[1]), failed(all[2]), i)
		}
	}
	t.Logf("of %d defects of %d kinds, %d were missed and %d depended on the seed, in %d trials under %d seeds each",
		*integrations, len(planted), missed, unsteady, trials, seeds)
}

func shows(byName map[string]verdict, rule string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(byName)), func(v verdict) bool { return slices.Contains(v.violations, rule) })
}

func failed(byName map[string]verdict) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(byName)), func(name string) bool { return byName[name].passed() })
}
