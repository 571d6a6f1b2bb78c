package process

import (
	"os"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Processes returns those that have the mark.
func (m Mark) Processes() (pids []int) {
	candidates, _ := recent() // none without /proc
	for _, pid := range candidates {
		var limit unix.Rlimit
		err := unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit)
		if err == unix.EPERM && os.Geteuid() == 0 { // a worker may have dropped root, and /proc is slower
			if proc, err := procfs.NewProc(pid); err == nil {
				limits, _ := proc.Limits()
				limit.Cur = limits.FileLocks
			}
		}
		if m.covers(Mark(limit.Cur)) {
			pids = append(pids, pid)
		}
	}
	return pids
}
