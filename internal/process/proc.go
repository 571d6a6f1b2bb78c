package process

import (
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

func groupActivity(id int) Activity {
	procs, err := procfs.AllProcs()
	if err != nil {
		return Opaque
	}
	activity := Gone
	for _, proc := range procs {
		if group, err := syscall.Getpgid(proc.PID); err != nil || group != id {
			continue
		}
		threads, _ := procfs.AllThreads(proc.PID) // none, if it has just ended
		for _, thread := range threads {
			switch stat, err := thread.Stat(); {
			case err != nil || stat.State == "Z" || stat.State == "X":
			case stat.State == "R" || stat.State == "D":
				return Busy
			default:
				activity = Asleep
			}
		}
	}
	return activity
}

// KillStrays kills the processes that left their group, as daemons do, and reports whether there were any.
// It knows them by an environment entry with the given prefix, and needs /proc.
func KillStrays(prefix string) (found bool) {
	untilGone(func() bool {
		procs, _ := procfs.AllProcs()
		gone := true
		for _, proc := range procs {
			environment, _ := proc.Environ() // none for zombies and other users' processes
			if slices.ContainsFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, prefix) }) {
				_ = syscall.Kill(proc.PID, syscall.SIGKILL)
				found, gone = true, false
			}
		}
		return gone
	})
	return found
}

// untilGone polls, because only a parent can wait for a process. It gives up on one that is stuck in the kernel.
func untilGone(gone func() bool) {
	for pause := 250 * time.Microsecond; pause < 2*time.Second && !gone(); pause *= 2 {
		time.Sleep(pause)
	}
}
