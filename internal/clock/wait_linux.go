//go:build amd64 || arm64

package clock

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// wait is a system call that blocks until a deadline at the latest.
type wait struct {
	call
	// deadline is by the program's monotonic clock, as is seen, the time at which it was first seen.
	deadline, seen time.Duration
	// absolute is set if the call names its deadline. Otherwise it gives a timeout, and does not show when it began.
	absolute bool
	// sleeps counts how often the thread has blocked, which tells one wait from the next that is like it.
	sleeps int
	// result is what the call returns when its time is up.
	result int64
	// remaining, if not 0, is the address of a timeout that the kernel reads again when the call is interrupted.
	remaining uint64
}

// continues reports whether a later look shows the same wait.
func (w wait) continues(later wait) bool {
	if w.absolute {
		return later.absolute && (w.deadline-later.deadline).Abs() < time.Second/10
	}
	return w.call == later.call && w.sleeps == later.sleeps
}

// state is what a look at a thread shows.
type state int

const (
	untimed state = iota // or gone
	timed
	unknown // it runs, or is stopped
)

func lookAt(tid int, ahead time.Duration) (w wait, _ state) {
	c, err := callOf(tid)
	if err != nil {
		return w, untimed
	}
	if c.number == unix.SYS_RESTART_SYSCALL {
		c.number = restarted(tid, c)
	}
	if c.number < 0 {
		return w, unknown
	}
	w, isTimed := waitIn(tid, c, ahead)
	if !isTimed {
		return w, untimed
	}
	if !w.absolute {
		w.sleeps = sleepsOf(tid)
	}
	return w, timed
}

// restarted tells which of four calls the kernel has taken up again after a stop, or returns -1.
// The place where the thread sleeps names two of them. The others take a clock and flags, or two addresses.
func restarted(tid int, c call) int {
	const lowestAddress = 4096
	switch place, _ := os.ReadFile(fmt.Sprintf("/proc/%d/wchan", tid)); {
	case strings.Contains(string(place), "futex"):
		return unix.SYS_FUTEX
	case strings.Contains(string(place), "poll"):
		return sysPoll
	case c.args[0] < lowestAddress && c.args[1] <= unix.TIMER_ABSTIME:
		return unix.SYS_CLOCK_NANOSLEEP
	case c.args[1] >= lowestAddress || (c.args[1] == 0 && len(place) > 1 && !strings.Contains(string(place), "stop")):
		return unix.SYS_NANOSLEEP
	}
	return -1
}

// The parts of a futex call's operation.
const futexWait, futexWaitBitset, futexCommand, futexRealtime = 0, 9, 0x7f, 256

// waitIn reads the deadline of a call, if it has one.
func waitIn(tid int, c call, ahead time.Duration) (w wait, timed bool) {
	w.call, w.seen = c, monotonic(ahead)
	a, clock := c.args, int32(unix.CLOCK_MONOTONIC)
	var given time.Duration
	switch c.number {
	case sysPoll:
		given, timed = milliseconds(a[2])
	case sysEpollWait, unix.SYS_EPOLL_PWAIT:
		given, timed = milliseconds(a[3])
	case unix.SYS_EPOLL_PWAIT2:
		given, timed = readTime(tid, a[3], time.Nanosecond)
	case unix.SYS_PPOLL:
		w.remaining = a[2]
		given, timed = readTime(tid, a[2], time.Nanosecond)
	case unix.SYS_PSELECT6:
		w.remaining = a[4]
		given, timed = readTime(tid, a[4], time.Nanosecond)
	case sysSelect:
		w.remaining = a[4]
		given, timed = readTime(tid, a[4], time.Microsecond)
	case unix.SYS_NANOSLEEP:
		given, timed = readTime(tid, a[0], time.Nanosecond)
	case unix.SYS_CLOCK_NANOSLEEP:
		clock, w.absolute = int32(a[0]), a[1]&unix.TIMER_ABSTIME != 0
		given, timed = readTime(tid, a[2], time.Nanosecond)
		timed = timed && moves(clock)
	case unix.SYS_FUTEX:
		if a[1]&futexRealtime != 0 {
			clock = unix.CLOCK_REALTIME
		}
		if w.absolute, w.result = a[1]&futexCommand == futexWaitBitset, -int64(unix.ETIMEDOUT); w.absolute || a[1]&futexCommand == futexWait {
			given, timed = readTime(tid, a[3], time.Nanosecond)
		}
	case unix.SYS_RT_SIGTIMEDWAIT:
		w.result = -int64(unix.EAGAIN)
		given, timed = readTime(tid, a[2], time.Nanosecond)
	case unix.SYS_READ, unix.SYS_READV, unix.SYS_RECVFROM, unix.SYS_RECVMSG:
		w.result = -int64(unix.EAGAIN)
		given = receiveTimeout(tid, int(int32(a[0])))
		timed = given > 0
	}
	if w.deadline = w.seen + given; w.absolute {
		w.deadline -= now(clock) + ahead
	}
	return w, timed
}

func milliseconds(argument uint64) (time.Duration, bool) {
	return time.Duration(int32(argument)) * time.Millisecond, int32(argument) >= 0
}

// receiveTimeout returns 0 unless the file is a socket that has one.
func receiveTimeout(tid, fd int) (timeout time.Duration) {
	_ = trap.WithFile(tid, fd, func(own int) error {
		value, err := unix.GetsockoptTimeval(own, unix.SOL_SOCKET, unix.SO_RCVTIMEO)
		if err == nil {
			timeout = time.Duration(value.Nano())
		}
		return err
	})
	return timeout
}

// moves reports whether the patch moves a clock. It leaves those that count CPU time.
func moves(clock int32) bool {
	return clock >= 0 && clock <= unix.CLOCK_TAI && clock != unix.CLOCK_PROCESS_CPUTIME_ID && clock != unix.CLOCK_THREAD_CPUTIME_ID
}

func now(clock int32) time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(clock, &t) // a program that names a clock which does not exist is not waiting
	return time.Duration(t.Nano())
}

// monotonic returns the time as a program has it.
func monotonic(ahead time.Duration) time.Duration { return now(unix.CLOCK_MONOTONIC) + ahead }
