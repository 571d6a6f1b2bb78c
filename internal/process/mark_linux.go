package process

import (
	"os"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Processes returns those that have the mark.
func (m Mark) Processes() (pids []int) {
	procs, _ := procfs.AllProcs() // none without /proc
	for _, proc := range procs {
		var limit unix.Rlimit
		err := unix.Prlimit(proc.PID, unix.RLIMIT_LOCKS, nil, &limit)
		if err == unix.EPERM && os.Geteuid() == 0 { // a worker may have dropped root, and /proc is slower
			limits, _ := proc.Limits()
			limit.Cur = limits.FileLocks
		}
		if m.covers(Mark(limit.Cur)) {
			pids = append(pids, proc.PID)
		}
	}
	return pids
}
