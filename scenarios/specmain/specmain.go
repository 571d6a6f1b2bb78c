// Package specmain makes a test binary the retrydrill command, with its package's Ginkgo specs built in.
// The package may be in any module, and "retrydrill init --specs" writes one:
//
//	var suite = scenarios.OfCommand()
//
//	func TestMain(m *testing.M) { specmain.Run(m) }
//
// Build it with "go test -c". The binary takes all of retrydrill's commands and flags. Its "run" runs the built-in
// scenarios and the specs, for one report and one exit code.
package specmain

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/cli"
)

// Run runs the retrydrill command that the process's arguments name, and exits with its code.
// Under go test, which names no config, it skips the specs and runs only the package's ordinary tests.
func Run(m *testing.M) {
	if len(os.Args) == 1 || !isTestFlag(os.Args[1]) {
		os.Exit(cli.Main())
	}
	fmt.Println("skipped: the specs need a config, and make chaos runs them")
	os.Exit(m.Run())
}

// isTestFlag reports whether an argument is one that go test or ginkgo passes to a test binary.
func isTestFlag(arg string) bool {
	name := strings.TrimLeft(arg, "-")
	return name != arg && (strings.HasPrefix(name, "test.") || strings.HasPrefix(name, "ginkgo."))
}
