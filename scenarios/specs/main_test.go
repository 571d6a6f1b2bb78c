package specs

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/cli"
)

// TestMain makes the test binary the retrydrill command, with this folder's specs built in, unless go test runs it.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-test.") {
		os.Exit(cli.Main())
	}
	fmt.Println("skipped: the specs need a config, and make chaos runs them")
	m.Run()
}
