package process

import (
	"bytes"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func lookAtGroup(id int, mark Mark) Look {
	pids, err := recent(mark)
	if err != nil {
		return Look{Activity: Opaque}
	}
	var look Look
	for _, pid := range pids {
		if group, err := syscall.Getpgid(pid); err == nil && group == id {
			look = look.With(lookAt(pid))
		}
	}
	return look
}

// clockTick is the unit of the times in /proc.
const clockTick = 10 * time.Millisecond

func lookAt(pid int) Look {
	var buffer [512]byte
	const state, firstTime, threads = 0, 11, 17
	fields := statFields("/proc/"+strconv.Itoa(pid)+"/stat", buffer[:])
	if len(fields) <= threads { // it has just ended
		return Look{}
	}
	look := Look{Activity: activityOf(fields[state])}
	for _, field := range fields[firstTime : firstTime+4] { // its own and its ended children's, in and outside the kernel
		ticks, _ := strconv.Atoi(field)
		look.CPU += time.Duration(ticks) * clockTick
	}
	if fields[threads] != "1" && look.Activity != Busy {
		for _, thread := range ThreadsOf(pid) {
			look.Activity = max(look.Activity, activityOfThread(thread))
		}
	}
	return look
}

// statFields returns what follows the name in a stat file, as far as the buffer goes. A trial reads these many times a second,
// and procfs would parse all fifty fields.
func statFields(path string, buffer []byte) []string {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	n, _ := syscall.Read(fd, buffer)
	text := buffer[:max(n, 0)]
	return strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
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
