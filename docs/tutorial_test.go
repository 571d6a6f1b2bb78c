package docs

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/need"
)

const tutorial = "guides/start.md"

// step is a code block, and the file that the sentence before it names, if it names one.
var step = regexp.MustCompile("(?ms)(?:`([\\w.]+)`:\n\n)?^```(\\w+)\n(.*?)^```$")

// A reader saves each file, makes each change and runs each command. What the page shows next must be in its output.
func TestTheTutorialRuns(t *testing.T) {
	need.Released(t)
	need.Command(t, "python3")
	dir, output, code := t.TempDir(), "", 0
	for _, block := range step.FindAllStringSubmatch(read(t, tutorial), -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case language == "sh":
			output, code = shell(t, dir, text)
		case language == "text":
			expectOutput(t, text, output, code)
		case file == "":
			t.Fatalf("no file is named for:\n%s", text)
		case language == "diff":
			change(t, filepath.Join(dir, file), text)
		default:
			write(t, filepath.Join(dir, file), text)
		}
	}
	if output == "" {
		t.Error("no command was run")
	}
}

// expectOutput looks for each line that is shown, in which … stands for an id.
func expectOutput(t *testing.T, shown, output string, code int) {
	want := 0
	if strings.HasPrefix(shown, "FAIL") {
		want = 1
	}
	if code != want {
		t.Fatalf("exit %d, want %d:\n%s", code, want, output)
	}
	for line := range strings.Lines(shown) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", `\w+`)
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("%q is not in:\n%s", line, output)
		}
	}
}

func change(t *testing.T, path, diff string) {
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	text := read(t, path)
	if strings.Count(text, before.String()) != 1 {
		t.Fatalf("%s does not have this once:\n%s", path, &before)
	}
	write(t, path, strings.Replace(text, before.String(), after.String(), 1))
}
