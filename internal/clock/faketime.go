package clock

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// ErrNoFaketime says that libfaketime is missing.
var ErrNoFaketime = errors.New("libfaketime is not installed; on Debian: apt-get install faketime")

// FindFaketime returns the path of libfaketime.
func FindFaketime() (string, error) {
	for _, folder := range []string{"/usr/lib/*/faketime", "/usr/lib*/faketime", "/usr/local/lib/faketime"} {
		if found, _ := filepath.Glob(folder + "/libfaketimeMT.so.1"); len(found) > 0 {
			return found[0], nil
		}
	}
	return "", ErrNoFaketime
}

// Faketime moves the clocks of the programs that preload libfaketime.
type Faketime struct {
	// Library is the path of libfaketime, and File that of the offset, which it reads at each look at the time.
	Library, File string
}

// Variables returns what a program needs in its environment.
func (f Faketime) Variables() map[string]string {
	return map[string]string{
		// jemalloc and libfaketime call each other as they start, and hang. Naming the C library puts its malloc first.
		"LD_PRELOAD": f.Library + ":libc.so.6", "FAKETIME_TIMESTAMP_FILE": f.File, "FAKETIME_NO_CACHE": "1",
		// Timeouts and sleeps keep to real time, and so do files: a process must not find its own cache from the future.
		"FAKETIME_DONT_FAKE_MONOTONIC": "1", "NO_FAKE_STAT": "1", "FAKE_UTIME": "0",
		// With this workaround, every timed wait on the monotonic clock ends at once, and a JVM spins.
		"FAKETIME_FORCE_MONOTONIC_FIX": "0",
	}
}

// Set puts the programs ahead of real time.
func (f Faketime) Set(ahead time.Duration) error { return WriteOffset(f.File, "+", ahead) }

// RemoveFaketimeFiles removes the shared memory that libfaketime makes for a process and leaves behind.
func RemoveFaketimeFiles(pid int) {
	os.Remove(fmt.Sprintf("/dev/shm/faketime_shm_%d", pid))
	os.Remove(fmt.Sprintf("/dev/shm/sem.faketime_sem_%d", pid))
}
