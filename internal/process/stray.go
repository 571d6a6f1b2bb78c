package process

import (
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/prometheus/procfs"
)

// Strays returns the processes that left their group, as daemons do. It knows them by these entries in their
// environment, and needs /proc.
func (l *Local) Strays(entries ...string) []int {
	return slices.DeleteFunc(l.environments.with(entries), func(pid int) bool {
		group, err := syscall.Getpgid(pid)
		_, inGroup := l.groups.Load(group)
		return err != nil || inGroup || !lookAt(pid).Alive()
	})
}

// environments remembers the DRILL_ variables of each process, since reading them all costs more than a cheap trial.
type environments struct {
	mu    sync.Mutex
	known map[int]environment
}

type environment struct {
	entries []string
	// reads counts how often none were found. A process has none for a moment while it starts a program.
	reads int
}

func (e *environments) with(entries []string) (pids []int) {
	const enoughReads = 3
	e.mu.Lock()
	defer e.mu.Unlock()
	candidates, _ := recent(0) // none without /proc
	living := make(map[int]environment, len(candidates))
	for _, pid := range candidates {
		known := e.known[pid]
		if len(known.entries) == 0 && known.reads < enoughReads {
			var all []string
			if proc, err := procfs.NewProc(pid); err == nil {
				all, _ = proc.Environ() // none for zombies and other users' processes
			}
			known.entries = slices.DeleteFunc(all, func(entry string) bool { return !strings.HasPrefix(entry, "DRILL_") })
			known.reads++
		}
		living[pid] = known
		if !slices.ContainsFunc(entries, func(entry string) bool { return !slices.Contains(known.entries, entry) }) {
			pids = append(pids, pid)
		}
	}
	e.known = living
	return pids
}

// KillStrays kills every process that has the mark, or an environment entry with the prefix, and reports whether there were any.
func KillStrays(mark Mark, prefix string) (found bool) {
	untilGone(func() bool {
		procs, _ := procfs.AllProcs()
		gone := true
		for _, proc := range procs {
			environment, _ := proc.Environ() // none for zombies and other users' processes
			if slices.ContainsFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, prefix) }) || mark.isOn(proc) {
				_ = syscall.Kill(proc.PID, syscall.SIGKILL)
				found, gone = true, false
			}
		}
		return gone
	})
	return found
}
