//go:build soak

package detection

import (
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
)

func TestSoakDeepDefectsAreFoundOnNineSeedsOfTen(t *testing.T) {
	for _, f := range deepFlaws {
		t.Run(f.String(), func(t *testing.T) {
			t.Parallel()
			found := 0
			for seed := 1; seed <= 10; seed++ {
				plans := f.explore(t, seed)
				if plans != nil {
					found++
				}
				for _, path := range plans {
					f.expectShrunk(t, path)
				}
			}
			t.Logf("found on %d seeds of 10", found)
			if found < 9 {
				t.Fail()
			}
		})
	}
}

func TestSoakExploringAccusesNoCorrectIntegration(t *testing.T) {
	const wanted = 5000
	correct := slices.Concat(shapes, clients)
	var explored atomic.Int64
	// An integration may run out of schedules before its share, so rounds go on until the sum is reached.
	for seed := 1; explored.Load() < wanted && !t.Failed(); seed++ {
		before := explored.Load()
		t.Run("seed-"+strconv.Itoa(seed), func(t *testing.T) {
			for _, s := range correct {
				t.Run(s.config, func(t *testing.T) {
					t.Parallel()
					explored.Add(int64(s.expectUnaccused(t, wanted/len(correct)+1, seed)))
				})
			}
		})
		if explored.Load() == before {
			t.Fatal("no trial ran")
		}
	}
	t.Logf("%d trials explored", explored.Load())
}

func TestSoakVerdictsRepeatUnderLoad(t *testing.T) {
	const repeats = 100
	build(t)
	spin(t, runtime.NumCPU())
	for example, exit := range map[string]int{"reference": 0, "naive": 1} {
		t.Run(example, func(t *testing.T) {
			r := drill(t, "../examples/"+example+"/retrydrill.yaml", "", "run", "--repeat", strconv.Itoa(repeats))
			if r.exit != exit {
				t.Errorf("want exit %d, got %d", exit, r.exit)
			}
			verdicts := map[string]map[string]int{}
			for _, trial := range r.Trials {
				if verdicts[trial.name()] == nil {
					verdicts[trial.name()] = map[string]int{}
				}
				verdicts[trial.name()][trial.Verdict]++
			}
			for name, counts := range verdicts {
				// The clean trial runs first and alone, and a skipped one does not run.
				mustRepeat := name != "clean" && counts["skipped"] == 0
				if len(counts) != 1 || mustRepeat && counts["pass"]+counts["fail"] != repeats {
					t.Errorf("%s: want one verdict %d times, got %v", name, repeats, counts)
				}
			}
			t.Logf("%d trials under %d names: %d passed, %d failed", len(r.Trials), len(verdicts), r.count("pass"), r.count("fail"))
		})
	}
}
