//go:build soak

package detection

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/need"
)

// tally counts the trials of runs under load.
type tally struct {
	mu                             sync.Mutex
	trials, inconclusive, replayed int
	caught, correct                int
}

func (s *tally) add(t *testing.T, r report, counter *int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trials += len(r.Trials) - r.count("skipped")
	for _, trial := range r.Trials {
		if trial.Verdict == "inconclusive" {
			s.inconclusive++
			t.Logf("%s is inconclusive: %s", trial.name(), trial.Reason)
		}
		if slices.ContainsFunc(trial.Notes, func(note string) bool { return strings.Contains(note, "played again") }) {
			s.replayed++
		}
	}
	if counter != nil {
		*counter++
	}
}

// Each defect runs its own scenario, and each correct integration an eighth of the catalogue.
func TestSoakLoadAndSlowStartsChangeNoVerdict(t *testing.T) {
	const busyLoops, sampleOneIn, runsAtOnce = 40, 8, 16
	build(t)
	spin(t, busyLoops)
	correct := slices.Concat(shapes, clients)
	for _, delay := range []int{0, 8} {
		var sum tally
		var runs sync.WaitGroup
		slots := make(chan struct{}, runsAtOnce)
		run := func(name string, test func(*testing.T)) {
			slots <- struct{}{}
			runs.Go(func() {
				defer func() { <-slots }()
				t.Run(fmt.Sprintf("%ds/%s", delay, name), test)
			})
		}
		for n, s := range correct {
			shard := fmt.Sprintf("%d/%d", (n+delay/2)%sampleOneIn+1, sampleOneIn)
			run(s.config, func(t *testing.T) {
				r := integration{config: s.config}.delayed(t, fmt.Sprint("sleep ", delay), "--shard", shard)
				if r.count("fail") > 0 {
					t.Fatalf("a correct integration fails:\n%s", r.output)
				}
				sum.add(t, r, &sum.correct)
			})
		}
		for _, f := range defects() {
			run(f.name(), func(t *testing.T) {
				switch r := f.integration().delayed(t, fmt.Sprint("sleep ", delay), "--scenario", f.scenario); r.exit {
				case 0:
					t.Fatalf("the defect passes:\n%s", r.output)
				case 1:
					sum.add(t, r, &sum.caught)
				default:
					sum.add(t, r, nil)
				}
			})
		}
		runs.Wait()
		t.Logf("start-up delay %d s: %d of %d defects fail; %d of %d correct integrations do not; of %d trials, %d are inconclusive and %d were played again",
			delay, sum.caught, len(defects()), sum.correct, len(correct), sum.trials, sum.inconclusive, sum.replayed)
		if 100*sum.inconclusive > sum.trials {
			t.Error("more than 1 trial in 100 is inconclusive")
		}
	}
}

// Under this load each start takes minutes, far longer than timeouts.ready by the wall clock.
func TestSoakASlowStartThatNeedsTheCPUChangesNoVerdict(t *testing.T) {
	const busyLoops, burn = 10, `sh -c 'ulimit -t 10; while :; do :; done'` // which ends after 10 s of CPU
	build(t)
	spin(t, busyLoops)
	for defect, exit := range map[string]int{"": 0, "key-per-run": 1} {
		t.Run("queue+"+defect, func(t *testing.T) {
			t.Parallel()
			if r := (integration{"queue", defect}).delayed(t, burn, "--scenario", "lost-response/reset"); r.exit != exit {
				t.Errorf("exit %d, want %d:\n%s", r.exit, exit, r.output)
			}
		})
	}
}

// delayed runs the integration with a command before each long-lived process or, if it has none, before each delivery.
func (i integration) delayed(t *testing.T, delay string, args ...string) report {
	i.needs(t)
	text, err := os.ReadFile(i.path())
	if err != nil {
		t.Fatal(err)
	}
	var config yaml.Node
	if err := yaml.Unmarshal(text, &config); err != nil {
		t.Fatal(err)
	}
	target := valueOf(config.Content[0], "target")
	commands := []*yaml.Node{valueOf(target, "deliver")}
	if start := valueOf(target, "start"); start != nil {
		commands = []*yaml.Node{start}
		for role := 1; role < len(start.Content); role += 2 {
			commands = append(commands, start.Content[role])
		}
	}
	for _, command := range commands {
		if command.Kind == yaml.ScalarNode {
			command.Value = delay + "; " + command.Value
		}
	}
	// The copy must be as deep in the tree as the original, whose paths are relative.
	copied, err := os.CreateTemp(filepath.Dir(binary), "*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(copied.Name())
	defer copied.Close()
	if err := yaml.NewEncoder(copied).Encode(&config); err != nil {
		t.Fatal(err)
	}
	return drill(t, copied.Name(), i.defect, "run", args...)
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// spin keeps so many processes busy until the test ends.
func spin(t *testing.T, processes int) {
	var spinners sync.WaitGroup
	for range processes {
		// The loop also ends with a test that is killed.
		spinner := exec.CommandContext(t.Context(), "sh", "-c", `while kill -0 "$PPID"; do :; done`)
		spinners.Go(func() { _ = spinner.Run() })
	}
	t.Cleanup(spinners.Wait)
}

func TestSoakDatabaseScenariosRepeatUnderLoad(t *testing.T) {
	const repeats = 20
	need.Postgres(t)
	build(t)
	spin(t, runtime.NumCPU())
	for _, config := range []string{"reference/postgres.yaml", "river/safe.yaml"} {
		t.Run(config, func(t *testing.T) {
			r := drill(t, "../examples/"+config, "", "run", "--repeat", strconv.Itoa(repeats),
				"--scenario", "store-race", "--scenario", "store-crash", "--scenario", "store-failure")
			var sum tally
			sum.add(t, r, nil)
			t.Logf("of %d trials, %d pass, %d are inconclusive and %d were played again", sum.trials, r.count("pass"), sum.inconclusive, sum.replayed)
			if r.exit != 0 || r.count("pass") < repeats {
				t.Errorf("exit %d:\n%s", r.exit, r.output)
			}
		})
	}
}
