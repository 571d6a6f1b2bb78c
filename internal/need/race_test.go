//go:build race

package need

import (
	"debug/buildinfo"
	"runtime/debug"
	"slices"
	"testing"
)

func TestTheCommandHasTheTestsRaceDetector(t *testing.T) {
	build, err := buildinfo.ReadFile(Retrydrill(t))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Errorf("the command was built with %v", build.Settings)
	}
}
