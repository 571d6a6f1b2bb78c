package process

import "golang.org/x/sys/unix"

// awaitExit returns once a child has ended, and leaves its status. A plain wait would also return for a stop of a child
// that this process traces.
func awaitExit(pid int) {
	const trapped = 4 // CLD_TRAPPED
	for {
		var info unix.Siginfo
		err := unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOWAIT, nil)
		if err != unix.EINTR && info.Code != trapped {
			return
		}
		_ = unix.Nanosleep(&unix.Timespec{Nsec: 100_000}, nil) // the stop lasts a moment
	}
}
