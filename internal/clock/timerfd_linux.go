//go:build amd64 || arm64

package clock

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// timerFiles has the processes that have made a timerfd. The kernel runs such a timer while no thread waits with a timeout.
type timerFiles map[int]bool

func (t timerFiles) add(tid int) { t[trap.ProcessOf(tid)] = true }

// shorten takes some time off each of a process's timers.
func (t timerFiles) shorten(pid int, by time.Duration) {
	if !t[pid] {
		return
	}
	folder := fmt.Sprintf("/proc/%d/fd/", pid)
	files, _ := os.ReadDir(folder) // none, if it has just ended
	for _, file := range files {
		if kind, _ := os.Readlink(folder + file.Name()); kind != "anon_inode:[timerfd]" {
			continue
		}
		fd, _ := strconv.Atoi(file.Name())
		_ = trap.WithFile(pid, fd, func(own int) error { // it fails if the file has just been closed
			var timer unix.ItimerSpec
			if err := unix.TimerfdGettime(own, &timer); err != nil {
				return err
			}
			if timer.Value.Nano() == 0 { // setting it would lose an expiry that has not been read
				return nil
			}
			timer.Value = earlier(timer.Value, by)
			return unix.TimerfdSettime(own, 0, &timer, nil)
		})
	}
}

// earlier keeps 0, which turns a timer off, apart from all other times.
func earlier(t unix.Timespec, by time.Duration) unix.Timespec {
	if t.Sec == 0 && t.Nsec == 0 {
		return t
	}
	if t.Sec -= int64(by / time.Second); t.Sec < 0 || (t.Sec == 0 && t.Nsec == 0) {
		return unix.Timespec{Nsec: 1}
	}
	return t
}

// setTimerFile makes a call of timerfd_settime for a program, with its deadline put back into real time.
func setTimerFile(tid int, c call, ahead time.Duration) trap.Answer {
	if ahead == 0 {
		return trap.Answer{}
	}
	err := trap.WithMemory(tid, func(m trap.Memory) error {
		var t [4]uint64
		if err := m.ReadWords(c.args[2], t[:]); err != nil {
			return err
		}
		var old unix.ItimerSpec
		timer := unix.ItimerSpec{
			Interval: unix.Timespec{Sec: int64(t[0]), Nsec: int64(t[1])},
			Value:    earlier(unix.Timespec{Sec: int64(t[2]), Nsec: int64(t[3])}, ahead),
		}
		err := trap.WithFile(tid, int(int32(c.args[0])), func(own int) error { return unix.TimerfdSettime(own, int(int32(c.args[1])), &timer, &old) })
		if err != nil || c.args[3] == 0 {
			return err
		}
		return m.WriteWords(c.args[3], uint64(old.Interval.Sec), uint64(old.Interval.Nsec), uint64(old.Value.Sec), uint64(old.Value.Nsec))
	})
	return trap.Answer{Made: err == nil} // if it failed, the kernel tells the program why
}
