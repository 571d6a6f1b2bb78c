//go:build amd64 || arm64

package clock

import (
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/retrydrill/retrydrill/internal/trap"
)

// The kernel stamps files with real time. To a program whose clock has moved, a lock file would look stale as soon as it is made.

// touch makes a call of utimensat that asks for the present time, with the program's.
func touch(call trap.Call, ahead time.Duration) trap.Answer {
	if ahead == 0 {
		return trap.Answer{}
	}
	if call.Args[2] != 0 {
		var times [4]uint64
		err := trap.WithMemory(call.Thread, func(m trap.Memory) error { return m.ReadWords(call.Args[2], times[:]) })
		if err != nil || times[3] != unix.UTIME_NOW {
			return trap.Answer{}
		}
	}
	now := unix.NsecToTimespec(time.Now().Add(ahead).UnixNano())
	err := unix.UtimesNanoAt(unix.AT_FDCWD, call.Path(), []unix.Timespec{now, now}, int(call.Args[3]&unix.AT_SYMLINK_NOFOLLOW))
	return trap.Answer{Made: err == nil} // if it failed, the kernel tells the program why
}

// Restamp moves the times of the files in a folder that the kernel has stamped since the programs' clocks were first ahead.
// Ahead is how far they have been ahead since it was last called.
func Restamp(dir string, since time.Time, ahead time.Duration) {
	left := 1000 // of a folder that large, the rest is a server's data
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if left--; left < 0 || ahead == 0 {
			return filepath.SkipAll
		}
		// Setting a file's time gives it a change time of its own.
		var file unix.Stat_t
		if unix.Lstat(path, &file) == nil && file.Mtim == file.Ctim && file.Mtim.Nano() >= since.UnixNano() {
			moved := unix.NsecToTimespec(file.Mtim.Nano() + int64(ahead))
			_ = unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{moved, moved}, unix.AT_SYMLINK_NOFOLLOW) // it may just have been removed
		}
		return nil
	})
}
