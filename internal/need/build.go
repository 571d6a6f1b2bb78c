package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// RaceOptions is a value for GORACE. A program ends at its first race, and does not sleep for a second at exit.
const RaceOptions = "halt_on_error=1 atexit_sleep_ms=0"

// Time skips a slow test under -short.
func Time(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs more time than -short gives")
	}
}

// Retrydrill builds the command as Build does, puts it first on the test's PATH, and returns its path.
func Retrydrill(t testing.TB) string {
	t.Helper()
	return install(t)
}

// Released is Retrydrill without the race detector, as users build it.
func Released(t testing.TB) string {
	t.Helper()
	return install(t, "-race=false")
}

func install(t testing.TB, flags ...string) string {
	t.Helper()
	Time(t)
	dir := t.TempDir()
	root := goCommand(t, "list", "-m", "-f", "{{.Dir}}", "github.com/retrydrill/retrydrill")
	Build(t, slices.Concat([]string{"build", "-C", root, "-o", dir}, flags, []string{"./cmd/retrydrill"})...)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return filepath.Join(dir, "retrydrill")
}

// Build runs "go build" or "go test -c" for a program that holds the harness. The program gets the race detector
// if the test has it. Its test is an end-to-end test, and so is skipped under -short.
func Build(t testing.TB, args ...string) {
	t.Helper()
	Time(t)
	t.Setenv("GORACE", RaceOptions)
	goCommand(t, args...)
}

func goCommand(t testing.TB, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Stderr = &complaints
	if hasRaceDetector() {
		cmd.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" -race")
	}
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return strings.TrimSpace(string(output))
}

func hasRaceDetector() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
