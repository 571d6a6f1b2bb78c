package process

import (
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

func lookAtGroup(id int) Look {
	procs, err := procfs.AllProcs()
	if err != nil {
		return Look{Activity: Opaque}
	}
	var look Look
	for _, proc := range procs {
		if group, err := syscall.Getpgid(proc.PID); err == nil && group == id {
			look = look.With(lookAt(proc))
		}
	}
	return look
}

// clockTick is the unit of the times in /proc.
const clockTick = 10 * time.Millisecond

func lookAt(proc procfs.Proc) Look {
	stat, err := proc.Stat()
	if err != nil { // it has just ended
		return Look{}
	}
	ticks := int(stat.UTime+stat.STime) + stat.CUTime + stat.CSTime
	look := Look{Activity: activityOf(stat.State), CPU: time.Duration(ticks) * clockTick}
	if stat.NumThreads > 1 && look.Activity != Busy {
		for _, thread := range ThreadsOf(proc.PID) {
			look.Activity = max(look.Activity, activityOfThread(thread))
		}
	}
	return look
}

func activityOf(state string) Activity {
	switch state {
	case "Z", "X":
		return Gone
	case "R", "D":
		return Busy
	}
	return Asleep
}

// untilGone polls, because only a parent can wait for a process. It gives up on one that is stuck in the kernel.
func untilGone(gone func() bool) {
	for pause := 250 * time.Microsecond; pause < 2*time.Second && !gone(); pause *= 2 {
		time.Sleep(pause)
	}
}
