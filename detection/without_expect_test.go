//go:build soak

package detection

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

// expectKey matches a config's expect, on one line or as a block.
var expectKey = regexp.MustCompile(`(?m)^expect:.*\n( .*\n)*`)

func withoutExpect(config string) string { return expectKey.ReplaceAllString(config, "") }

func hasExpect(t *testing.T, path string) bool {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return expectKey.Match(text)
}

// questionCount counts the runs of correct or of broken integrations, and the questions that they asked.
type questionCount struct{ runs, questions, unanswered int }

func (n *questionCount) add(t *testing.T, r report) {
	t.Helper()
	n.runs++
	for _, q := range r.questions() {
		n.questions++
		t.Logf("asks %s", q.ID)
	}
	if r.exit == 3 {
		n.unanswered++
	}
}

// Without expect a run may ask, but it must not pass a defect or accuse a correct integration.
func TestSoakVerdictsHoldWithoutExpect(t *testing.T) {
	var correct, broken questionCount
	expectUnaccused := func(t *testing.T, r report) {
		if correct.add(t, r); len(r.violations()) > 0 || r.exit != 0 && len(r.questions()) == 0 {
			t.Errorf("want a pass or a question; got exit %d and %q\n%s", r.exit, r.violations(), r.output)
		}
	}
	expectNoPass := func(t *testing.T, r report) {
		if broken.add(t, r); r.exit != 1 && len(r.questions()) == 0 {
			t.Errorf("want a violation or a question; got exit %d\n%s", r.exit, r.output)
		}
	}

	for _, s := range slices.Concat(shapes, clients) {
		if i := (integration{config: s.config}); hasExpect(t, i.path()) {
			t.Run(s.config, func(t *testing.T) {
				i.needs(t)
				expectUnaccused(t, drill(t, i.edited(t, withoutExpect), "", "run"))
			})
		}
	}
	for _, f := range defects() {
		if i := f.integration(); hasExpect(t, i.path()) {
			t.Run(f.name(), func(t *testing.T) {
				i.needs(t)
				expectNoPass(t, drill(t, i.edited(t, withoutExpect), f.defect, "run", "--scenario", f.scenario))
			})
		}
	}
	examples, err := filepath.Glob("../examples/*/*.yaml")
	must(t, err)
	for _, path := range examples {
		if !hasExpect(t, path) {
			continue
		}
		t.Run(strings.TrimPrefix(path, "../"), func(t *testing.T) {
			need.Python(t)
			config := editedCopy(t, path, t.TempDir(), withoutExpect)
			if filepath.Base(path) == "broken.yaml" {
				expectNoPass(t, drill(t, config, "", "run", "--fail-fast"))
			} else {
				expectUnaccused(t, drill(t, config, "", "run"))
			}
		})
	}
	t.Logf("correct: %d runs, %d questions, %d runs needed an answer", correct.runs, correct.questions, correct.unanswered)
	t.Logf("broken: %d runs, %d questions, %d runs needed an answer", broken.runs, broken.questions, broken.unanswered)
}
