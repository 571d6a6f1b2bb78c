package process

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// census keeps the ids of the processes that may be the harness's. Every trial looks at its own many times a second, and to
// list /proc each time would take more CPU than all else that the harness does. Linux gives ids out in order, so only new ones are asked about.
type census struct {
	mu sync.Mutex
	// counter has the last id that was given out. It is nil where the kernel does not show that.
	counter *os.File
	last    int
	pids    []int
	// unborn has the ids that were given out and named nothing, by when. A fork takes its id before its process can be found.
	unborn map[int]time.Time
	pruned time.Time
}

var processes = func() *census {
	c := &census{unborn: map[int]time.Time{}}
	c.counter, _ = os.Open("/proc/sys/kernel/ns_last_pid")
	c.last = c.lastID()
	return c
}()

func (c *census) lastID() int {
	var text [16]byte
	n, _ := c.counter.ReadAt(text[:], 0)
	id, _ := strconv.Atoi(string(bytes.TrimSpace(text[:n])))
	return id
}

// recent returns the ids of all processes that were made since this one began. It may have some others, and some that have ended.
func recent() ([]int, error) {
	const longestGap, longestFork = 4096, 5 * time.Second
	c := processes
	c.mu.Lock()
	defer c.mu.Unlock()
	last, now := c.lastID(), time.Now()
	if last == 0 || last < c.last || last-c.last > longestGap { // the ids have started again from the lowest, for one
		all, err := procfs.AllProcs()
		if err != nil {
			return nil, err
		}
		c.pids, c.last = nil, max(0, last-longestGap/16)
		for _, proc := range all {
			c.pids = append(c.pids, proc.PID)
		}
	}
	for ; c.last < last; c.last++ {
		c.unborn[c.last+1] = now
	}
	maps.DeleteFunc(c.unborn, func(id int, since time.Time) bool {
		if _, err := unix.Getpgid(id); err != nil {
			return now.Sub(since) > longestFork
		}
		if isProcess(id) && !slices.Contains(c.pids, id) {
			c.pids = append(c.pids, id)
		}
		return true
	})
	if now.Sub(c.pruned) > time.Second {
		c.pids, c.pruned = slices.DeleteFunc(c.pids, func(pid int) bool { return !isProcess(pid) }), now
	}
	return slices.Clone(c.pids), nil
}

// isProcess is false for the id of any thread but a process's first.
func isProcess(id int) bool { return unix.Tgkill(id, id, 0) != unix.ESRCH }
