package clock

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

// program is what /proc shows of a process that is held at its start.
type program struct {
	pid         int
	name        string
	isGo        bool
	environment []string
	// mappings has the lines of its maps file.
	mappings []string
}

func readProgram(pid int) (program, error) {
	p := program{pid: pid, name: "a program"}
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return p, errors.New("/proc does not show it")
	}
	if words, _ := proc.CmdLine(); len(words) > 0 && words[0] != "" {
		p.name = filepath.Base(words[0])
	}
	if p.ignoresTime() {
		return p, nil
	}
	mappings, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if err == nil {
		p.environment, err = proc.Environ()
	}
	if err != nil {
		return p, errors.New("/proc does not show its memory")
	}
	_, err = buildinfo.ReadFile(fmt.Sprintf("/proc/%d/exe", pid))
	p.isGo, p.mappings = err == nil, strings.Split(string(mappings), "\n")
	return p, nil
}

// ignoresTime holds for the programs that run without being asked for, and have no way to tell anyone the time.
// Every command has a shell, scripts start through env, and Python finds libraries with ldconfig, which is static.
func (p program) ignoresTime() bool {
	return slices.Contains([]string{"sh", "env", "ldconfig", "ldconfig.real"}, p.name)
}

// mapping returns the first line of its maps that has a text, or "".
func (p program) mapping(text string) string {
	for _, line := range p.mappings {
		if strings.Contains(line, text) {
			return line
		}
	}
	return ""
}

// follows says why the program does not take its time from libfaketime, if it does not. Broken is why no program does.
func (p program) follows(f Faketime, broken error) error {
	sets := func(name string) bool { return slices.Contains(p.environment, name+"="+f.Variables()[name]) }
	ownOffset := slices.ContainsFunc(p.environment, func(entry string) bool { return strings.HasPrefix(entry, "FAKETIME=") })
	switch {
	case p.mapping("/ld-") == "":
		return errors.New("it is a static binary")
	case broken != nil:
		return broken
	case !sets("FAKETIME_TIMESTAMP_FILE") || !sets("FAKETIME_NO_CACHE") || ownOffset:
		return errors.New("it was started without the worker's FAKETIME variables, or with its own")
	case p.mapping("/libfaketime") == "":
		return errors.New("it did not load libfaketime from LD_PRELOAD")
	}
	return nil
}

// patch takes hold of a Go program's clock. It returns nil if that has been done before.
func (p program) patch(ahead time.Duration) (*patch, error) {
	var start, end int64
	if _, err := fmt.Sscanf(p.mapping("[vdso]"), "%x-%x", &start, &end); err != nil {
		return nil, errors.New("it is a Go program, and has no vDSO")
	}
	patch, err := newPatch(p.pid, start, end, ahead)
	if err != nil {
		return nil, fmt.Errorf("it is a Go program, and %w", err)
	}
	return patch, nil
}
