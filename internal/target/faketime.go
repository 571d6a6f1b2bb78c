package target

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (t *Target) preloadFaketime() error {
	for _, folder := range []string{"/usr/lib/*/faketime", "/usr/lib*/faketime", "/usr/local/lib/faketime"} {
		if found, _ := filepath.Glob(folder + "/libfaketimeMT.so.1"); len(found) > 0 {
			t.base["LD_PRELOAD"] = found[0]
			t.base["FAKETIME_NO_CACHE"] = "1"
			// Timeouts and sleeps keep to real time, and so do files: a process must not find its own cache from the future.
			t.base["FAKETIME_DONT_FAKE_MONOTONIC"], t.base["NO_FAKE_STAT"] = "1", "1"
			return nil
		}
	}
	return errors.New("clock: faketime needs libfaketime, which is not installed; on Debian: apt-get install faketime")
}

// removeFaketimeFiles removes the shared memory that libfaketime makes for a process and leaves behind.
func removeFaketimeFiles(pid int) {
	os.Remove(fmt.Sprintf("/dev/shm/faketime_shm_%d", pid))
	os.Remove(fmt.Sprintf("/dev/shm/sem.faketime_sem_%d", pid))
}
