// Package docs has no code. Its tests run the commands and configs that the manual shows, and generate its tables.
package docs

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/judge"
	"github.com/retrydrill/retrydrill/internal/need"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// notRun goes on the line before a config that needs the reader's own application. Such a config is only loaded.
const notRun = "<!-- not run -->\n"

// pages returns the manual, the pages at the repository's root, and the READMEs beside the code.
func pages() (found []string) {
	for _, pattern := range []string{"*.md", "*/*.md", "*/*/*.md", "../*.md", "../*/README.md", "../internal/*/README.md", "../internal/*/*/README.md", "../fakes/*/README.md"} {
		matches, _ := filepath.Glob(pattern)
		found = append(found, matches...)
	}
	return slices.DeleteFunc(found, func(page string) bool { return page == "../docs/README.md" }) // found as README.md
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

// shell runs a line, and returns what it printed and its exit code.
func shell(t *testing.T, dir, line string) (string, int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func must(t *testing.T, dir, line string) {
	t.Helper()
	if out, code := shell(t, dir, line); code != 0 {
		t.Fatalf("%s: exit %d\n%s", line, code, out)
	}
}

// examples returns the text of every file that the examples' own tests run.
func examples(t *testing.T) []string {
	var texts []string
	err := filepath.WalkDir("../examples", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".yaml") || strings.HasSuffix(path, "_test.go") {
			texts = append(texts, read(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// A reader follows each page from the top, in a folder in which "retrydrill init" has been run.
func TestEveryCommandAndConfigRuns(t *testing.T) {
	need.Released(t)
	copies := examples(t)
	for _, page := range slices.DeleteFunc(pages(), func(page string) bool { return page == tutorial }) {
		t.Run(page, func(t *testing.T) {
			dir, text := t.TempDir(), read(t, page)
			if !fenced.MatchString(text) {
				return
			}
			if !strings.Contains(text, "```sh\nretrydrill init") {
				must(t, dir, "retrydrill init")
			}
			for _, block := range fenced.FindAllStringSubmatch(text, -1) {
				switch language, code := block[1], block[2]; {
				case slices.Contains(copies, code):
				case language == "sh":
					for line := range strings.Lines(code) {
						runCommand(t, dir, line)
					}
				case language == "yaml" && strings.Contains(code, "\nsteps:"):
					write(t, filepath.Join(dir, regexp.MustCompile(`plans/[\w-]+\.yaml`).FindString(text)), code)
				case language == "yaml" && strings.Contains(code, "\nproblems:"):
					write(t, filepath.Join(dir, "known.yaml"), code)
					must(t, dir, "retrydrill run --scenario clean --baseline known.yaml")
				case language == "yaml" && strings.Contains(text, notRun+block[0]):
					if _, err := config.Load(layOver(t, dir, code)); err != nil {
						t.Errorf("%v\n%s", err, code)
					}
				case language == "yaml":
					runConfig(t, dir, code)
				case language == "go" && slices.ContainsFunc(copies, func(file string) bool { return strings.HasSuffix(file, code) }):
				case language == "go" && (strings.HasPrefix(code, "package ") || page == "../README.md"):
					t.Errorf("this is no longer a file of the examples:\n%s", code)
				}
			}
		})
	}
}

func runCommand(t *testing.T, dir, line string) {
	command, comment, _ := strings.Cut(strings.TrimSpace(line), " #")
	switch {
	case strings.HasPrefix(command, "retrydrill "):
		must(t, dir, command)
	case strings.HasPrefix(command, "make chaos") && !strings.Contains(command, "python"):
		out, code := shell(t, "..", command+" OUT="+t.TempDir())
		if fails := strings.HasSuffix(comment, "fails"); fails != (code != 0) || fails != strings.Contains(out, "\nFAIL: ") {
			t.Errorf("%s: exit %d\n%s", line, code, out)
		}
	case strings.HasPrefix(command, "make "): // these are the tests themselves, or take minutes; .ci/run has them
		must(t, "..", "make -n "+strings.TrimPrefix(command, "make "))
	case strings.HasPrefix(command, "DEFECT="):
		must(t, "../detection", "go build -o .bin/ ./integrations/cmd/... && go -C .. build -o detection/.bin/ ./cmd/retrydrill")
		if out, code := shell(t, "..", command+" --out "+t.TempDir()); code != 1 {
			t.Errorf("%s: exit %d\n%s", line, code, out)
		}
	case !regexp.MustCompile(`^go (install \./cmd/retrydrill|test )|ci/(images|postgres)`).MatchString(command):
		t.Errorf("no test knows how to run: %s", line)
	}
}

// layOver writes the starter config with a block's keys laid over it, and returns that file's path.
func layOver(t *testing.T, dir, block string) string {
	var starter, keys map[string]yaml.Node
	if err := errors.Join(yaml.Unmarshal([]byte(read(t, filepath.Join(dir, "retrydrill.yaml"))), &starter), yaml.Unmarshal([]byte(block), &keys)); err != nil {
		t.Fatalf("%v\n%s", err, block)
	}
	maps.Copy(starter, keys)
	text, err := yaml.Marshal(starter)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "block.yaml")
	write(t, path, string(text))
	return path
}

// runConfig runs the clean trial of the starter config with a block's keys.
func runConfig(t *testing.T, dir, block string) {
	layOver(t, dir, block)
	write(t, filepath.Join(dir, "pay"), `STRIPE_API_BASE=$DRILL_URL STRIPE_API_KEY=$DRILL_API_KEY retrydrill demo-worker safe |
		sed 's/{"state":"confirmed","receipt":\(.*\)}/{"order": {"status": "paid", "payment_id": \1}}/'`)
	out, code := shell(t, dir, "retrydrill run -c block.yaml --scenario clean")
	// The sample only speaks to Stripe, so another contract shows that it serves by naming the route that it lacks.
	if own := strings.Contains("\n"+block, "\ndestination:"); code != 0 && (!own || !strings.Contains(out, "has no route for GET /v1/payment_intents")) {
		t.Errorf("exit %d\n%s\n%s", code, block, out)
	}
}

func TestEveryRuleIsDescribed(t *testing.T) {
	for _, rule := range judge.AllRules() {
		if !strings.Contains(read(t, "reference/rules.md"), "`"+rule+"`") {
			t.Errorf("reference/rules.md lacks %s", rule)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	notInAnchor := regexp.MustCompile(`[^\w #\n-]`)
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(read(t, page), -1) {
			path := page
			if link[1] != "" {
				path = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" {
				anchors := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(read(t, path)), ""), " ", "-")
				if !strings.Contains(anchors, "#-"+link[2]+"\n") {
					t.Errorf("%s: %s has no heading %s", page, path, link[2])
				}
			}
		}
	}
}
