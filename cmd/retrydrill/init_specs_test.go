package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/retrydrill/retrydrill/internal/need"
)

// These scripts build from this checkout with the Go caches of whoever runs the tests, and download nothing.
func TestInitSpecs(t *testing.T) {
	need.Time(t)
	for _, program := range []string{"make", "git", "tar", "curl"} {
		need.Command(t, program)
	}
	source, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/specs", Cmds: commands, Setup: func(env *testscript.Env) error {
		for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
			value, err := exec.Command("go", "env", name).Output()
			if err != nil {
				return err
			}
			env.Setenv(name, strings.TrimSpace(string(value)))
		}
		env.Setenv("GOPROXY", "off")
		env.Setenv("GORACE", need.RaceOptions)
		env.Setenv("SOURCE", source)
		// A txtar file cannot hold these line endings.
		return os.WriteFile(filepath.Join(env.WorkDir, "crlf.mk"), []byte("FLAGS = -O2\r\nall:\r\n\t@echo built $(FLAGS)"), 0o644)
	}})
}
