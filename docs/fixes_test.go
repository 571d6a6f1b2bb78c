package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

var (
	reportedAs = regexp.MustCompile("reports this as `([\\w-]+)`, for example in `([\\w/-]+)`")
	pythonCode = regexp.MustCompile("(?ms)^```python\n(.*?)^```$")
)

// Each section names a rule and a trial. Its first example must break that rule in that trial, and its second must pass.
func TestEveryFixWorks(t *testing.T) {
	need.Released(t)
	need.Command(t, "python3")
	for _, section := range strings.Split(read(t, "guides/fixes.md"), "\n## ")[1:] {
		title, _, _ := strings.Cut(section, "\n")
		t.Run(title, func(t *testing.T) {
			named := reportedAs.FindStringSubmatch(strings.ReplaceAll(section, "\n", " "))
			examples := pythonCode.FindAllStringSubmatch(section, -1)
			if named == nil || len(examples) != 2 {
				t.Fatal("the section must name its rule and its trial, and have a broken and a fixed example")
			}
			rule, trial := named[1], named[2]
			if out, code := drillExample(t, examples[0][1], trial); code != 1 || !strings.Contains(out, "("+rule+")") {
				t.Errorf("the broken example: exit %d, want %s\n%s", code, rule, out)
			}
			if out, code := drillExample(t, examples[1][1], trial); code != 0 || !strings.Contains(out, "PASS: 2 passed") {
				t.Errorf("the fixed example: exit %d\n%s", code, out)
			}
		})
	}
}

func drillExample(t *testing.T, example, trial string) (string, int) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/fixes")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "example.py"), example)
	return shell(t, dir, "retrydrill run --scenario "+trial)
}
