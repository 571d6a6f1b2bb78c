package process

import (
	"os"
	"slices"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Processes returns those that have the mark.
func (m Mark) Processes() []int {
	pids, _ := recent(m) // none without /proc
	return slices.DeleteFunc(pids, func(pid int) bool { return !m.covers(markOf(pid)) })
}

// markOf returns 0 for a process that has none, or has ended.
func markOf(pid int) Mark {
	var limit unix.Rlimit
	err := unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit)
	if err == unix.EPERM && os.Geteuid() == 0 { // a worker may have dropped root, and /proc is slower
		if proc, err := procfs.NewProc(pid); err == nil {
			limits, _ := proc.Limits()
			limit.Cur = limits.FileLocks
		}
	}
	if limit.Cur>>61 != 1 {
		return 0
	}
	return Mark(limit.Cur)
}
